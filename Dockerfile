# One image for every role. See docs/operations.md.
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/*

# The pins come first, so that a change of the code does not install them again.
COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source/
RUN pip install --no-cache-dir --no-deps /source && rm -rf /source

RUN useradd --uid 10001 --create-home docsreview && install -d -o docsreview -m 700 /data
USER 10001
# It holds only clones and caches, so it needs no volume.
ENV DOCSREVIEW_DATA=/data

EXPOSE 8000
ENTRYPOINT ["docsreview"]
CMD ["web", "--bind", "0.0.0.0:8000"]
