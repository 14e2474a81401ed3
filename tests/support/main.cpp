#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "os/sandbox.h"

int main(int argc, char** argv) {
  warrant::os::become_sandbox_if_asked(argc, argv);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
