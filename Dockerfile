# The `vbattle` program, compiled, with the viewer's page and the extras for a stack or a contest.
# The page, the libraries and the compiled core are each built again only if their own inputs change.

FROM node:22-bookworm-slim AS page
WORKDIR /opt/page/web
COPY gui_client/web/package.json gui_client/web/package-lock.json ./
RUN npm ci --include=dev
COPY gui_client/web ./
RUN npm run --silent build

FROM python:3.11-slim-bookworm AS source
WORKDIR /opt/source
COPY pyproject.toml setup.py MANIFEST.in README.md LICENSE ./
COPY deploy deploy
COPY core core
COPY schemas schemas
COPY world world
COPY engine engine
COPY minds minds
COPY broker broker
COPY recorder recorder
COPY analysis analysis
COPY gui_client/build_page.py gui_client/
COPY gui_client/vbattle_gui gui_client/vbattle_gui
COPY launch launch
COPY runner runner
COPY rl rl
COPY evolution evolution
COPY contest contest
COPY vbattle vbattle
# The checkout may be private to its owner.
RUN chmod -R a+rX . && python deploy/split_source.py /opt/inputs

FROM python:3.11-slim-bookworm AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/requirements
COPY --from=source /opt/inputs/requirements ./
RUN python -m venv /opt/tools && /opt/tools/bin/pip install --requirement build.txt \
    && python -m venv /opt/vbattle && /opt/vbattle/bin/pip install --requirement run.txt

WORKDIR /opt/compiled
COPY --from=source /opt/inputs/compiled ./
RUN /opt/tools/bin/python setup.py build_ext \
    && cp -R build/lib.*/. /opt/vbattle/lib/python3.*/site-packages

WORKDIR /opt/wheel
COPY --from=source /opt/source ./
COPY --from=page /opt/page/vbattle_gui/static gui_client/vbattle_gui/static
# A checkout on Windows may have given the script carriage returns.
RUN VBATTLE_BUILD=none /opt/tools/bin/pip wheel --no-deps --no-build-isolation . \
    && /opt/vbattle/bin/pip install --no-deps vbattle-*.whl \
    && tr -d '\r' < deploy/vbattle > /opt/vbattle/bin/vbattle

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 1000 vbattle
COPY --from=build /opt/vbattle /opt/vbattle
ENV PATH=/opt/vbattle/bin:$PATH PYTHONUNBUFFERED=1
USER vbattle
WORKDIR /home/vbattle
ENTRYPOINT ["vbattle"]
CMD ["--help"]
