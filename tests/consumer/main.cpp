#include <warrant/verifier.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const warrant::Verdict verdict = warrant::Verifier(argv[1]).verify(argv[2]);
  std::cout << (verdict.verified ? "verified" : verdict.detail) << '\n';
  return verdict.verified ? 0 : 1;
}
