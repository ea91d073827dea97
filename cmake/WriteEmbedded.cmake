# Run as a script by Embed.cmake: writes FILES into the C++ source OUTPUT.
set(source "#include \"core/embedded.hpp\"\n\n")
string(APPEND source "const voxwright::EmbeddedFiles& voxwright::embedded_files() {\n")
string(APPEND source "static const EmbeddedFiles files{\n")
foreach(path IN LISTS FILES)
  file(READ ${path} text)
  string(APPEND source "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}};\nreturn files;\n}\n")
