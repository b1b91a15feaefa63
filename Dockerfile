# Run `scripts/deno task build` on Linux first: the image holds that binary, git and ssh-keygen.
ARG BASE=debian:13.1-slim@sha256:a347fd7510ee31a84387619a492ad6c8eb0af2f2682b916ff3e643eb076f925a
FROM ${BASE}

# A mounted repository belongs to another user. Trusting it is safe for countersign, which lets no git setting name a
# program.
RUN apt-get update \
  && apt-get install -y --no-install-recommends git openssh-client ca-certificates \
  && rm -rf /var/lib/apt/lists/* \
  && git config --system --add safe.directory '*' \
  && useradd --uid 65532 --create-home countersign
COPY dist/countersign /usr/local/bin/countersign

# So that a forge with a certificate of its own can be trusted as git trusts it.
ENV DENO_TLS_CA_STORE=system,mozilla
USER 65532
WORKDIR /repo
ENTRYPOINT ["countersign"]
CMD ["check"]
