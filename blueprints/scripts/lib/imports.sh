# --- The import blocks that eksgen adopt writes ---
# They name objects by id, so they would fail the plan once those are gone.

imports_file() { printf '%s\n' "$(root_dir "$1")/eksgen_imports.tf"; }

drop_imports() {
  [ -f "$(imports_file "$1")" ] || return 0
  rm "$(imports_file "$1")"
  note "Removed $(imports_file "$1"), which has done its job. If it was committed, commit its removal."
}

# An apply saves all its imports at once, so one of them in the state stands for all.
drop_spent_imports() {
  [ -f "$(imports_file "$1")" ] || return 0
  if from_state "$1" '[$blocks | scan("\n *to *= *(\\S+)")[0]] as $targets | any(objects; .address | IN($targets[]))' \
    -e --rawfile blocks "$(imports_file "$1")" >/dev/null; then
    drop_imports "$1"
  fi
}

check_stale_imports() {
  [ -f "$(imports_file "$1")" ] || return 0
  grep -q -e 'Cannot import non-existent' -e 'import target does not exist' "$WORK/engine.log" || return 0
  die "$(imports_file "$1") names something that is gone." "Run eksgen adopt $ENVIRONMENT again, which rewrites or removes it."
}
