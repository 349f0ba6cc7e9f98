# The team deployment. Put two passwords in .env first: see docs/install.md.
name: harnesslab

x-site: &site
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  environment:
    DATABASE_URL: postgres://harnesslab:${POSTGRES_PASSWORD:?put one in .env}@postgres:5432/harnesslab
    REDIS_URL: redis://:${REDIS_PASSWORD:?put one in .env}@redis:6379/0
    HARNESSLAB_URL: ${HARNESSLAB_URL:-http://127.0.0.1:${HARNESSLAB_PORT:-8000}}
    HARNESSLAB_LOG: ${HARNESSLAB_LOG:-json}
    HARNESSLAB_WEB_WORKERS: ${HARNESSLAB_WEB_WORKERS:-}
    HARNESSLAB_SHORT_WORKERS: ${HARNESSLAB_SHORT_WORKERS:-}
    HARNESSLAB_LONG_WORKERS: ${HARNESSLAB_LONG_WORKERS:-}
  volumes:
    - data:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *site
    ports:
      - ${HARNESSLAB_BIND:-127.0.0.1}:${HARNESSLAB_PORT:-8000}:8000
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health/')"]
      interval: 10s
      timeout: 5s
      start_period: 60s

  worker:
    <<: *site
    command: [worker]
    healthcheck:
      test: [CMD, celery, --app, harnesslab.celery, inspect, ping, --timeout, "3"]
      interval: 60s
      timeout: 20s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: harnesslab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put one in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the unix socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, harnesslab]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    # Saves nothing: Postgres owns the work, and a message only carries an id.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?put one in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?put one in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  data:
  postgres:
