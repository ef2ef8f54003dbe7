version: v2
lint:
  use:
    - STANDARD
    - COMMENT_SERVICE
    - COMMENT_RPC
  # Their names are fixed by gRPC.
  ignore:
    - google
    - grpc
breaking:
  use:
    - FILE
