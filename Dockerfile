# Run `scripts/deno task build` on Linux first: the image holds that binary and git, and nothing else of the project.
ARG BASE=debian:12.11-slim@sha256:b1a741487078b369e78119849663d7f1a5341ef2768798f7b7406c4240f86aef
FROM ${BASE}

# A mounted repository belongs to another user. Trusting it is safe for countersign, which lets no git setting name a
# program.
RUN apt-get update \
  && apt-get install -y --no-install-recommends git ca-certificates \
  && rm -rf /var/lib/apt/lists/* \
  && git config --system --add safe.directory '*' \
  && useradd --uid 65532 --create-home countersign
COPY dist/countersign /usr/local/bin/countersign

USER 65532
WORKDIR /repo
ENTRYPOINT ["countersign"]
CMD ["check"]
