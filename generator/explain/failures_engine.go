package explain

var engineFailures = []Failure{
	{
		Code: "engine-cycle", Title: "Resources depend on each other.",
		Signs:  []string{"Error: Cycle", "\"summary\":\"Cycle:"},
		Cause:  "Two blocks refer to each other, at some remove. The usual loop is a KMS key policy that names a role or a node group that itself needs the key. Generated code has none, so look in your own .tf and override files.",
		Remedy: "`eksgen validate` prints the loop with files and lines. Break it by building the ARN as a string from the account id and the name, or by granting access in the role's IAM policy instead of the key's.",
	},
	{
		Code: "stale-plan", Title: "The saved plan is older than the state.",
		Signs:  []string{"Saved plan is stale", "plan file can no longer be applied"},
		Cause:  "The state changed after the plan was made. An apply that failed halfway changes it too, so a plan file works only once.",
		Remedy: "Delete the plan file and plan again; the deploy script does so on every run.",
	},
	{
		Code: "state-not-saved", Title: "The apply could not save its state.",
		Signs:  []string{"Failed to persist state", "Failed to save state", "Error saving state"},
		Cause:  "The backend refused or could not be reached, often as credentials expired during a long apply. The resources exist, and only errored.tfstate in the root's folder knows them.",
		Remedy: "Do not apply again yet: that forks the state. Restore access, run `tofu state push errored.tfstate` in the root (without -force, and without copying files over one another), and then delete the file.",
	},
	{
		Code: "backup-unwritable", Title: "The local state backup cannot be written.",
		Signs:  []string{"failed to create local state backup file", "failed to write backup file", "tfstate.backup ... permission denied", "tfstate.backup ... Access is denied", "tfstate.backup ... operation not permitted", "tfstate.backup ... used by another process", "Failed to create local state file for recovery"},
		Cause:  "The folder or terraform.tfstate.backup belongs to another user, often after a run under sudo or in a container; or it is read-only, or held by a sync or antivirus program. The state may then lack what was just made.",
		Remedy: "Make the folder and that file writable, or move the old backup aside, and keep the project out of synced folders. If the engine wrote errored.tfstate, or printed the state, save it and run `tofu state push errored.tfstate` before any apply. `eksgen adopt ENV` recovers what is in no state.",
		Hides:  []string{"state-not-saved"},
	},
	{
		Code: "lock-table-missing", Title: "The DynamoDB lock table does not exist.",
		Signs:  []string{"state lock ... ResourceNotFoundException", "DynamoDB ... ResourceNotFoundException", "DynamoDB ... Requested resource not found"},
		Cause:  "No one holds a lock, so force-unlock will not help. The table named by state.lock_table is missing from the state's account and region.",
		Remedy: "Run scripts/bootstrap.sh, which creates it, or remove state.lock_table to lock with a file in S3. Do not apply with -lock=false.",
		Hides:  []string{"lock-held"},
	},
	{
		Code: "lock-held", Title: "Another run holds the state lock.",
		Signs:  []string{"Error acquiring the state lock", "Error locking state"},
		Cause:  "A plan or an apply is running elsewhere, or one was killed before it could let go. Lock Info says who, and since when. Without Lock Info, the lock could not be written: read the reason under the error.",
		Remedy: "Wait for that run. Only when you are sure that it has died, run `tofu force-unlock LOCK_ID` in the root, and look for an errored.tfstate on the machine that ran it.",
	},
	{
		Code: "state-bucket-missing", Title: "The state bucket does not exist.",
		Signs:  []string{"S3 bucket ... does not exist ... NoSuchBucket"},
		Cause:  "The account was never bootstrapped, or state.bucket is wrong.",
		Remedy: "Check the name, then run scripts/bootstrap.sh.",
	},
	{
		Code: "lock-file-outdated", Title: "The dependency lock file holds another provider version than the root asks for.",
		Signs:  []string{"does not match configured version constraint", "Inconsistent dependency lock file"},
		Cause:  "A provider's pin moved, and .terraform.lock.hcl still records the old version.",
		Remedy: "Run `tofu init -upgrade -backend-config=backend.hcl` in the root, as the deploy script does, and commit the lock file. Deleting it would drop the other pins and their checksums.",
	},
	{
		Code: "registry-unreachable", Title: "The provider registry did not answer.",
		Signs:  []string{"failed to request discovery document", "could not query provider registry", "could not connect to registry", "Failed to install provider ... timeout", "Failed to install provider ... deadline exceeded", "Failed to install provider ... connection reset", "Failed to query available provider packages ... timeout", "accessing remote module registry ... timeout"},
		Cause:  "The network, a proxy, DNS or a broken IPv6 route is slow or blocks it. The configuration is not at fault, and the engine waits only 10 seconds.",
		Remedy: "Try again, with `TF_REGISTRY_CLIENT_TIMEOUT=60` and `TF_REGISTRY_DISCOVERY_RETRY=5` exported, and HTTPS_PROXY if you need one. TF_PLUGIN_CACHE_DIR or a provider mirror spares later downloads. Keep the lock file.",
	},
}
