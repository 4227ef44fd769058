FROM golang:1.26.8-bookworm
COPY --from=mambaorg/micromamba:2.3.2 /bin/micromamba /usr/local/bin/

# Match the owner of ./notebooks on the host, so that notebooks can be saved.
ARG UID=1000
RUN useradd --create-home --non-unique --uid "$UID" gopher
USER gopher
# With uid 0, the first name for it is root, and so would be its home.
ENV HOME=/home/gopher
ENV PATH=/home/gopher/tools/bin:$PATH
WORKDIR /home/gopher/slicelab
COPY --chown=gopher . .

RUN micromamba create --yes --quiet --prefix "$HOME/tools" --override-channels --channel conda-forge jupyterlab=4.6.4 nbconvert=7.17.2 nodejs=22.22.3
RUN go build -o "$HOME/tools/bin/slicelab" . && slicelab install

# The container's own addresses; docker-compose.yml publishes the port on 127.0.0.1 alone.
EXPOSE 8888
CMD ["slicelab", "lab", "/home/gopher/notebooks", "--ip=0.0.0.0", "--no-browser"]
