# From the root of the repository: docker build --file deploy/Dockerfile --tag kratchet:0.1.0 .
FROM rust:1-trixie AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package kratchet-cli

FROM debian:trixie-slim
COPY --from=build /source/target/release/kratchet /usr/local/bin/kratchet
USER 65532:65532
ENTRYPOINT ["kratchet"]
