services:
  lab:
    build:
      context: .
      args:
        UID: ${SLICELAB_UID:-1000}
    init: true
    ports:
      - "127.0.0.1:8888:8888"
    volumes:
      - ./notebooks:/home/gopher/notebooks
