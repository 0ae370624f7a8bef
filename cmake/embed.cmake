# Builds a file into the library. C++ reaches it through LASERCHORUS_EMBEDDED(<symbol>).
function(laserchorus_embed symbol path)
  set(source ${PROJECT_BINARY_DIR}/embedded/${symbol}.cpp)
  file(SIZE ${path} size)
  file(SHA256 ${path} hash)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  # The hash makes the source change whenever the file does.
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
// @hash@
asm(".pushsection .rodata\n"
    ".global laserchorus_@symbol@_bytes\n"
    ".hidden laserchorus_@symbol@_bytes\n"
    "laserchorus_@symbol@_bytes: .incbin \"@path@\"\n"
    ".popsection");
extern "C" const unsigned long laserchorus_@symbol@_size = @size@;
]])
  target_sources(laserchorus PRIVATE ${source})
endfunction()
