# Puts files into the binary, so that it works away from the checkout. The assembler copies the bytes, which takes no
# time however large they are.
#
#   warrant_embed(TARGET FUNCTION ROOT FILE...)
#
# defines `std::span<const warrant::EmbeddedFile> FUNCTION()`, which lists the files by their path under ROOT, sorted.
# Each is aligned to 16 bytes. A file may be the output of a custom command.
function(warrant_embed target function root)
  set(files ${ARGN})
  list(SORT files)
  list(LENGTH files count)
  string(MAKE_C_IDENTIFIER ${function} stem)
  set(blobs "")
  set(rows "")
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name ${root} ${file})
    string(MD5 id ${name})
    set(symbol ${stem}_${id})
    string(APPEND blobs "asm(R\"(.pushsection .rodata\n.balign 16\n${symbol}: .incbin \"${file}\"\n"
      "${symbol}_end: .byte 0\n.popsection)\");\n"
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "      {\"${name}\", {${symbol}, ${symbol}_end}},\n")
  endforeach()
  string(REGEX REPLACE "::[^:]+$" "" namespace ${function})
  string(REGEX REPLACE "^.*::" "" unqualified ${function})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <array>
#include "base/embedded.h"
@blobs@
namespace @namespace@ {
std::span<const warrant::EmbeddedFile> @unqualified@() {
  static const std::array<warrant::EmbeddedFile, @count@> files{{
@rows@  }};
  return files;
}
}
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}" SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
