# The `vbattle` program, compiled, with the viewer's page and the broker and PostgreSQL extras.

FROM node:22-bookworm-slim AS node

FROM python:3.11-slim-bookworm AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/*
COPY --from=node /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH
WORKDIR /src

COPY pyproject.toml setup.py MANIFEST.in README.md LICENSE ./
COPY core core
COPY schemas schemas
COPY world world
COPY engine engine
COPY minds minds
COPY broker broker
COPY recorder recorder
COPY analysis analysis
COPY gui_client gui_client
COPY launch launch
COPY runner runner
COPY rl rl
COPY evolution evolution
COPY contest contest
COPY vbattle vbattle
RUN python -m venv /opt/vbattle \
    && /opt/vbattle/bin/pip install ".[broker,postgres,view]" \
    && chmod -R a+rX /opt/vbattle
# The install only warns if it cannot build the page.
RUN /opt/vbattle/bin/python -c "from vbattle_gui.page import require_page; require_page()"

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 1000 vbattle
COPY --from=build /opt/vbattle /opt/vbattle
ENV PATH=/opt/vbattle/bin:$PATH PYTHONUNBUFFERED=1
USER vbattle
WORKDIR /home/vbattle
ENTRYPOINT ["vbattle"]
CMD ["--help"]
