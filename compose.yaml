# A team's gate. docs/team.md says how to start it.
x-countersign: &countersign
  build: .
  init: true
  restart: unless-stopped
  # Shared, so that the server and the worker sign the audit log with one key.
  volumes: [home:/data]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-stores: &stores
  DATABASE_URL: postgres://countersign:${POSTGRES_PASSWORD:?Set it in .env}@postgres:5432/countersign
  REDIS_URL: redis://redis:6379

services:
  server:
    <<: *countersign
    environment: *stores
    # Loopback only: put a proxy with TLS in front of it.
    ports: ['127.0.0.1:4780:4780']
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4780/health').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 15s

  worker:
    <<: *countersign
    command: [worker, '--base-url=${MODEL_URL:-}', '--model=${MODEL:-}']
    environment:
      <<: *stores
      COUNTERSIGN_API_KEY: ${COUNTERSIGN_API_KEY:-}
    stop_grace_period: 2m

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, countersign]
      interval: 3s

  redis:
    image: redis:7
    restart: unless-stopped
    # A queued plan must outlive a restart, and must never be evicted.
    command: [redis-server, --appendonly, 'yes', --maxmemory-policy, noeviction]
    volumes: [redis:/data]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s

volumes:
  home:
  postgres:
  redis:
