FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends default-jdk-headless libgoogle-gson-java \
 && rm -rf /var/lib/apt/lists/*
WORKDIR /mind
COPY --chown=nobody:nogroup src src
RUN javac -encoding UTF-8 -cp /usr/share/java/gson.jar -d classes src/*.java
USER nobody
CMD ["java", "-cp", "classes:/usr/share/java/gson.jar", "Main", "--stay"]
