# The released image, around the released binaries. Nothing runs, so no platform is emulated.
FROM scratch
ARG TARGETARCH
COPY ca-certificates.crt /etc/ssl/certs/
COPY ${TARGETARCH}/crdgate /usr/local/bin/
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/crdgate"]
