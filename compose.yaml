# A whole site but for its reverse proxy. It reads .env: see docs/operations.md.
name: docsreview

x-role: &role
  build: .
  # Reaps what git and the engine leave behind.
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://docsreview:${POSTGRES_PASSWORD:?put it in .env}@postgres/docsreview
    CELERY_BROKER_URL: redis://redis:6379/0
    DOCSREVIEW_URL: ${DOCSREVIEW_URL:?put the address that people use in .env}
    DOCSREVIEW_SECRET_KEY: ${DOCSREVIEW_SECRET_KEY:?put it in .env}
    DOCSREVIEW_ENCRYPTION_KEY: ${DOCSREVIEW_ENCRYPTION_KEY:?put it in .env}
    DOCSREVIEW_PROXIES: ${DOCSREVIEW_PROXIES:-1}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  migrate:
    <<: *role
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *role
    command: [web, --bind, "0.0.0.0:8000"]
    # For the proxy alone: whoever reaches this port can claim any address.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:8000'); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
      interval: 15s
      start_period: 30s

  scans:
    <<: *role
    command: [worker, scans]
    # Pages come first. A process's niceness counts only inside its own container.
    cpu_shares: 64

  publishing:
    <<: *role
    command: [worker, publishing]

  links:
    <<: *role
    command: [worker, links]

  scheduler:
    <<: *role
    command: [scheduler]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: docsreview
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the image's first start runs a passing server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=docsreview]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    # It saves nothing: a job whose message is lost is sent again.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  postgres:
