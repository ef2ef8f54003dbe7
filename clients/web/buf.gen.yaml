# Paths are relative to the repository's root. JavaScript with declarations, rather than
# TypeScript, lets plain Node load the result too.
version: v2
clean: true
inputs:
  - directory: proto
plugins:
  - local: protoc-gen-es
    out: clients/web/src/gen
    opt: [target=js+dts, import_extension=js]
