FROM golang:1-alpine AS build
WORKDIR /src
COPY go.* *.go ./
RUN CGO_ENABLED=0 go build -o mind .

FROM alpine:3
COPY --from=build --chown=nobody /src/mind /usr/local/bin/mind
USER nobody
CMD ["mind", "--stay"]
