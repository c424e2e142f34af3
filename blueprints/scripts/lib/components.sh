# --- Gates of components ---

# object_ready NAMESPACE KIND/NAME [CONDITION]. With no condition, a workload
# must have rolled out, a Job must be complete, and anything else Ready.
object_ready() {
  local verdict
  verdict=$(kube get --namespace "$1" "$2" -o json | query '
    def count($ready; $wanted): if $ready >= $wanted then "ready" else "\($ready) of \($wanted) pods are up to date and ready" end;
    def condition($type): if holds($type) then "ready" else
      "not \($type): \([.status.conditions[]? | select(.type == $type) | .message // .reason // empty] | join(" "))" end;
    .status as $status
    | if ($status.observedGeneration | type) == "number" and $status.observedGeneration < .metadata.generation then "its controller has yet to see the change"
      elif $condition != "" then condition($condition)
      elif .apiVersion == "apps/v1" and $status.observedGeneration == null then "its controller has yet to see it"
      elif .kind == "Deployment" then
        count([$status.updatedReplicas // 0, ($status.availableReplicas // 0) - ($status.replicas // 0) + ($status.updatedReplicas // 0)] | min | [., 0] | max; .spec.replicas)
      elif .kind == "StatefulSet" then
        (if .spec.updateStrategy.type == "OnDelete" then .spec.replicas
         else ($status.updatedReplicas // 0) + (.spec.updateStrategy.rollingUpdate.partition // 0) end) as $updated
        | count([$status.readyReplicas // 0, $updated] | min; .spec.replicas)
      elif .kind == "DaemonSet" then
        (if .spec.updateStrategy.type == "OnDelete" then $status.desiredNumberScheduled else $status.updatedNumberScheduled // 0 end) as $updated
        | count([$status.numberAvailable // 0, $updated] | min; $status.desiredNumberScheduled)
      elif .kind == "Job" then condition("Complete")
      elif .kind == "CustomResourceDefinition" then condition("Established")
      else condition("Ready") end' --arg condition "${3-}") || return
  echo "$2: $verdict"
  [ "$verdict" = ready ]
}

diagnose_object() { diagnose_pods "$1"; }

# wait_for_object COMPONENT SECONDS NAMESPACE KIND/NAME [CONDITION]
wait_for_object() { wait_until "$1" "$2" object_ready diagnose_object "${@:3}"; }

# value_reached NAMESPACE KIND/NAME JSONPATH WANTED...
value_reached() {
  local value
  value=$(kube get --namespace "$1" "$2" -o "jsonpath=$3") || return
  echo "$2: $3 is ${value:-not set}"
  is_one_of "$value" "${@:4}"
}

# wait_for_value COMPONENT SECONDS NAMESPACE KIND/NAME JSONPATH WANTED...
wait_for_value() { wait_until "$1" "$2" value_reached diagnose_object "${@:3}"; }
