set -euo pipefail

# call METHOD PATH [BODY [HARMLESS-STATUS]]
call() {
  local answer status
  for _ in $(seq 30); do
    answer=$(printf 'user = "elastic:%s"\n' "$ELASTIC_PASSWORD" | curl --config - --silent --show-error \
      --cacert "$CA_FILE" --max-time 120 --write-out '\n%{http_code}' --header 'Content-Type: application/json' \
      --request "$1" ${3:+--data "$3"} "$ELASTICSEARCH_URL/$2" 2>&1) || true
    status=$(printf '%s\n' "$answer" | tail -n 1)
    case $status in
      2?? | "${4:-200}") echo "$1 $2: $status" && return ;;
      000 | 401 | 429 | 503) sleep 10 ;; # it is still starting
      *) break ;;
    esac
  done
  echo "$1 $2 failed: $answer" >&2
  exit 1
}

call PUT _ilm/policy/kubernetes-logs "$LIFECYCLE_POLICY"
call PUT _index_template/kubernetes-logs "$INDEX_TEMPLATE"
# Filebeat waits for its role, so no log is written before the template exists.
call PUT "_security/role/$WRITER_ROLE_NAME" "$WRITER_ROLE"
if [ -n "${SNAPSHOT_REPOSITORY:-}" ]; then
  call PUT _snapshot/s3 "$SNAPSHOT_REPOSITORY"
  call POST _snapshot/s3/_verify
  call PUT _slm/policy/nightly "$SNAPSHOT_POLICY"
else
  call DELETE _slm/policy/nightly '' 404
fi
