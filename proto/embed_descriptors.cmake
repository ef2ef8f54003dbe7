# cmake -DINPUT=FILE -DOUTPUT=FILE -P embed_descriptors.cmake: defines ApiDescriptors() as INPUT's bytes.
file(READ "${INPUT}" hex HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
file(WRITE "${OUTPUT}" "#include \"proto/descriptors.h\"
static const char kBytes[] = {${bytes}};
std::string_view gridworks::ApiDescriptors() { return {kBytes, sizeof kBytes}; }
")
