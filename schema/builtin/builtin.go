// Package builtin holds the components that eksgen knows, one file each. None writes HCL.
package builtin

import (
	"sync"

	"github.com/eksgen/eksgen/schema/model"
)

// Library returns the built-ins.
var Library = sync.OnceValue(func() *model.Library {
	library := &model.Library{Builtins: map[string]*model.Builtin{}, Application: application()}
	for _, builtin := range []*model.Builtin{
		argoCD(), certManager(), clusterAutoscaler(), externalDNS(), externalSecrets(),
		ingressNginx(), karpenter(), loadBalancerController(), nvidiaDevicePlugin(), traefik(),
		eckOperator(), elasticsearch(), filebeat(), kibana(), vault(),
	} {
		library.Builtins[builtin.Name] = builtin
	}
	return library
})
