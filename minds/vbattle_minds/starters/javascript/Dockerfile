FROM node:20-alpine
WORKDIR /mind
COPY --chown=node package.json *.js ./
USER node
CMD ["node", "main.js", "--stay"]
