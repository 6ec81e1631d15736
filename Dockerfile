ARG BUILD_IMAGE=docker.io/library/rust:1.95-bookworm
ARG RUNTIME_IMAGE=scratch

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY Cargo.toml Cargo.lock build.rs ./
COPY src src
COPY examples/rules examples/rules
# /out gets the binary, the few libraries that it links, and the root certificates for `crds pull`.
RUN cargo build --release --locked \
    && install -D --strip target/release/crdgate /out/usr/local/bin/crdgate \
    && cp --parents --dereference /etc/ssl/certs/ca-certificates.crt \
        $(ldd target/release/crdgate | grep -o '/[^ ]*') /out

FROM ${RUNTIME_IMAGE}
COPY --from=build /out/ /
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/crdgate"]
