package explain

var clusterFailures = []Failure{
	{
		Code: "cluster-credentials", Title: "The cluster does not know the caller.",
		Signs:  []string{"the server has asked for the client to provide credentials", "You must be logged in to the server", "Error: Unauthorized", "cluster unreachable ... Unauthorized"},
		Cause:  "The API was reached, and refused the credentials. The IAM identity has no access entry (the cluster's creator gets none), or the token is another profile's or role's, or a static token outlived its 15 minutes.",
		Remedy: "Compare `aws sts get-caller-identity` with access and assume_role in the spec. Add the role, with its path, as cluster-admin, and deploy with `--only infrastructure`, which needs no access to the cluster to apply.",
	},
	{
		Code: "token-command", Title: "The command that gets a token for the cluster failed.",
		Signs:  []string{"getting credentials: exec"},
		Cause:  "The providers and kubectl run aws eks get-token. The AWS CLI is missing, too old or not signed in, or may not assume the role.",
		Remedy: "Run `aws eks get-token --cluster-name CLUSTER --region REGION` in the same shell, and fix what it prints.",
	},
	{
		Code: "cluster-timeout", Title: "The cluster's API does not answer from here.",
		Signs:  []string{"cluster unreachable ... i/o timeout", "cluster unreachable ... deadline exceeded", ".eks.amazonaws.com ... i/o timeout", "Unable to connect to the server ... timeout", "Unable to connect to the server ... deadline exceeded"},
		Cause:  "This is the network, not credentials. Your public address is not in cluster.public_cidrs (it may have changed), or the endpoint is private and this machine has no route to the VPC or is not in cluster.private_cidrs.",
		Remedy: "Add your current address to cluster.public_cidrs, generate, and deploy with `--only infrastructure`. For a private endpoint, run from a network that is joined to the VPC and listed in cluster.private_cidrs.",
	},
	{
		Code: "localhost-refused", Title: "The provider or kubectl fell back to localhost.",
		Signs:  []string{"://localhost/ ... connection refused", "dial tcp 127.0.0.1:80: ... refused", "dial tcp [::1]:80: ... refused", "localhost:8080 ... refused", "cluster unreachable ... no configuration has been provided"},
		Cause:  "It has no endpoint for the cluster. That happens when the cluster is made, replaced or already gone in the same root that configures the provider, when the infrastructure state has no outputs yet, or when kubectl has no kubeconfig.",
		Remedy: "Keep Kubernetes and Helm resources in the platform root, and apply the infrastructure root first; the deploy script does. For kubectl, run `aws eks update-kubeconfig --name CLUSTER`. For a single state that holds both, `eksgen adopt ENV --from-state FILE` splits it.",
	},
	{
		Code: "anonymous-request", Title: "The request reached the cluster with no credentials.",
		Signs:  []string{"system:anonymous"},
		Cause:  "The provider has a host but no token: its exec block is missing, or the token's data source was empty as the plan was made. Granting system:anonymous anything would open the cluster to all.",
		Remedy: "Use exec authentication with aws eks get-token, as the generated providers do. Look for an override file or KUBE_* variables that replace it, and check that `aws eks get-token --cluster-name CLUSTER` prints a token.",
	},
	{
		Code: "release-stuck", Title: "An interrupted install left a Helm release behind.",
		Signs:  []string{"cannot re-use a name that is still in use", "another operation (install/upgrade/rollback) is in progress"},
		Cause:  "The cluster has the release as pending or failed, and the state does not have it, or not at that revision.",
		Remedy: "Find it with `helm list --all --all-namespaces`. Roll a pending upgrade back with helm rollback. Uninstall a first install that never finished, if it holds no data. Then deploy again.",
	},
	{
		Code: "object-exists", Title: "A Kubernetes object exists, but not in this state or release.",
		Signs:  []string{"Error: namespaces ... already exists", "Error: serviceaccounts ... already exists", "Error: storageclasses ... already exists", "exists and cannot be imported into the current release"},
		Cause:  "An interrupted apply, another chart or someone with kubectl made it. A chart often makes the service account that eksgen has made for it.",
		Remedy: "Tell the chart not to create it, or add an import block to the platform root. Delete it only if it holds nothing: a namespace takes all its contents with it.",
		Hides:  []string{"already-exists"},
	},
	{
		Code: "webhook-down", Title: "The load balancer controller's webhook has no Ready pod.",
		Signs:  []string{"failed calling webhook ... elbv2.k8s.aws"},
		Cause:  "Its webhook sees every new Service, and refuses them all while the controller is down.",
		Remedy: "See why with `kubectl -n kube-system describe deployment aws-load-balancer-controller` and its pods' logs, then deploy again.",
	},
	{
		Code: "missing-crd", Title: "A custom resource came before its definition.",
		Signs:  []string{"no matches for kind"},
		Cause:  "The operator that defines the kind is not installed yet, or no longer serves that apiVersion.",
		Remedy: "List the operator's component in needs, or correct the apiVersion.",
	},
}
