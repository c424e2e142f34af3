# --- Data in buckets, registries and volumes ---

state_buckets() { from_state infrastructure 'attributes("aws_s3_bucket") | .bucket'; }
state_registries() { from_state infrastructure 'attributes("aws_ecr_repository") | .name'; }

# list_versions BUCKET prints one page of versions and delete markers.
list_versions() { find_aws NoSuchBucket s3api list-object-versions --bucket "$1" --max-keys 1000; }

# cluster_volumes prints the EBS volumes that were made for the cluster's claims.
cluster_volumes() {
  run_aws ec2 describe-volumes --filters "Name=tag:kubernetes.io/cluster/$CLUSTER,Values=owned" |
    jq -c '.Volumes[] | select(.State != "deleting" and any(.Tags[]; .Key | IN("CSIVolumeName", "kubernetes.io/created-for/pvc/name")))'
}

list_stored_data() {
  local name
  for name in $(state_buckets); do
    # A full page of delete markers may have versions behind it.
    list_versions "$name" | jq -r --arg name "$name" 'select((.Versions | length) > 0 or .IsTruncated) | "the bucket \($name) holds objects or old versions"'
  done
  for name in $(state_registries); do
    find_aws RepositoryNotFoundException ecr list-images --repository-name "$name" --max-items 1 |
      jq -r --arg name "$name" 'select((.imageIds | length) > 0) | "the registry \($name) holds images"'
  done
  cluster_volumes | jq -r '"the volume \(.VolumeId) (\(.Size) GiB)"'
}

list_claimed_data() {
  in_scope persistentvolumeclaims | query 'select(.spec.volumeName) | "the claim \(qualified) holds a volume"'
  includes infrastructure || [ "$DELETE_DATA" = true ] || return 0
  kube get persistentvolumes -o json | against_platform '.items[]
    | select(.status.phase == "Released" and ($only == "" or (.spec.claimRef.namespace | ours)))
    | "the volume \(.metadata.name), kept from the claim \(.spec.claimRef.name)"'
}

check_data() {
  step "Looking for data"
  {
    if includes infrastructure; then list_stored_data; fi
    if [ "$REACHABLE" = true ]; then list_claimed_data; fi
  } >"$WORK/data"
  [ -s "$WORK/data" ] && [ "$DELETE_DATA" = false ] || return 0
  indent <"$WORK/data" >&2
  die "$ENVIRONMENT holds data, so nothing was deleted." "Copy what you need, then run this again with --delete-data."
}

empty_bucket() {
  local failed
  while :; do
    list_versions "$1" >"$WORK/versions.json"
    # Something may have written to it since the check.
    [ "$DELETE_DATA" = true ] || jq -e '(.Versions | length) == 0' "$WORK/versions.json" >/dev/null ||
      die "The bucket $1 now holds data." "Copy what you need, then run this again with --delete-data."
    jq '{Quiet: true, Objects: [.Versions[]?, .DeleteMarkers[]? | {Key, VersionId}]}' "$WORK/versions.json" >"$WORK/delete.json"
    jq -e '.Objects != []' "$WORK/delete.json" >/dev/null || return 0
    note "Deleting $(jq '.Objects | length' "$WORK/delete.json") versions from the bucket $1"
    failed=$(run_aws s3api delete-objects --bucket "$1" --delete "file://$WORK/delete.json" | jq -r '.Errors[0] // empty | "\(.Key): \(.Message)"')
    [ -z "$failed" ] || die "Could not empty the bucket $1." "$failed"
    jq -e .IsTruncated "$WORK/versions.json" >/dev/null || return 0
  done
}

# force_destroy would have had to be applied beforehand, and would then guard nothing.
empty_stores() {
  local name
  for name in $(state_buckets); do
    empty_bucket "$name"
  done
  [ "$DELETE_DATA" = true ] || return 0
  for name in $(state_registries); do
    note "Deleting the registry $name with its images"
    find_aws RepositoryNotFoundException ecr delete-repository --repository-name "$name" --force >/dev/null
  done
}
