version: v2
lint:
  use:
    - STANDARD
    - COMMENT_SERVICE
    - COMMENT_RPC
  # Its names are fixed by gRPC.
  ignore:
    - grpc
breaking:
  use:
    - FILE
