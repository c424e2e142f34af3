# An STS ARN has no path and ends in a session name, so principals compare by account, kind and name.
def principal:
  (capture("^arn:[^:]*:(iam|sts)::(?<account>[0-9]+):(?<kind>[a-z-]+)/(?<rest>.+)$")
   | (.rest | split("/")) as $names
   | if .kind == "assumed-role" then [.account, "role", $names[0]] else [.account, .kind, $names[-1]] end
   | join("/") | ascii_downcase) // .;

# Every managed object of a state file, with its address and type.
def objects:
  .resources[]? | select(.mode == "managed") | . as $resource | .instances[]
  | .type = $resource.type | .name = $resource.name
  | .address = ([$resource.module // empty, $resource.type, $resource.name] | join("."))
      + (if has("index_key") then "[\(.index_key | tojson)]" else "" end);
def attributes($type): objects | select(.type == $type) | .attributes;

def qualified: [.metadata.namespace // empty, .metadata.name] | join("/");
def described: "\(.kind | ascii_downcase) \(qualified)"
  + (.metadata.finalizers // [] | if length > 0 then " (finalizers: \(join(", ")))" else "" end);
def holds($condition): any(.status.conditions[]?; .type == $condition and .status == "True");
