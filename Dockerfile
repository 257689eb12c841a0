# The team's server and its worker. The image holds no window.
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
# Every native module ships its binaries, so no install script is needed.
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
ENV NODE_ENV=production COUNTERSIGN_HOME=/data
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/resources resources
COPY --from=build /app/out/main out/main
RUN install -d -o node -g node /data
USER node
VOLUME /data
EXPOSE 4780
ENTRYPOINT ["node", "/app/out/main/cli.js"]
CMD ["serve", "--host", "0.0.0.0"]
