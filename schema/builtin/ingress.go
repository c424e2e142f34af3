package builtin

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// The built-ins that serve a host.
const (
	traefikName      = "traefik"
	ingressNginxName = "ingress-nginx"
	certManagerName  = "cert-manager"
	externalDNSName  = "external-dns"
)

// clusterIssuer is the issuer that cert-manager's built-in makes.
const clusterIssuer = "letsencrypt"

// afterIngress belongs in the After of any built-in that calls expose.
var afterIngress = []string{traefikName, ingressNginxName, certManagerName, externalDNSName}

// route leads a host name to a Service in the component's namespace.
type route struct {
	Host    string      // as the spec gives it: a name under dns.domain
	At      schema.Path // where the spec gives it
	Service string
	Port    int
	// CASecret, if set, says that the Service speaks TLS. It names a Secret whose
	// ca.crt signs a certificate for <service>.<namespace>.svc.
	CASecret string
}

// exposure is what a route's backend has to know.
type exposure struct {
	Host string // in full
	// Namespace is the ingress controller's, from which the traffic comes.
	Namespace string
	// ServiceAnnotations must go on the Service.
	ServiceAnnotations dict
}

// expose adds to the component's manifests an Ingress, named after it, that serves a route over HTTPS.
// If the environment cannot serve one, it reports why and returns false.
func expose(e *model.Environment, c *model.Component, r route) (exposure, bool) {
	controller := cmp.Or(e.Builtin(traefikName), e.Builtin(ingressNginxName))
	if controller == nil {
		e.Source.Error("missing-component", r.At, fmt.Sprintf("%s has a host, but no ingress controller would serve it.", c.Name), "Run eksgen add traefik, or remove the host.")
		return exposure{}, false
	}
	if e.Domain() == "" {
		e.Source.Error("missing-key", r.At, r.At.String()+" is a name under dns.domain, which is not set.", "Add dns.domain, or remove the host.")
		return exposure{}, false
	}
	exposed := exposure{Host: fullHost(e, r.Host), Namespace: controller.Namespace, ServiceAnnotations: dict{}}
	secret, annotations := c.Name+"-ingress-tls", dict{}
	if issuesCertificates(e) {
		annotations["cert-manager.io/cluster-issuer"] = text(clusterIssuer)
	} else {
		e.Source.Warn("no-certificate", r.At, fmt.Sprintf("Nothing issues a certificate for %s, so %s will serve it with a self-signed one.", exposed.Host, controller.Name),
			fmt.Sprintf("Run eksgen add cert-manager and set dns.zone_id, or put your own in the Secret %s/%s.", c.Namespace, secret))
	}
	switch serverName := r.Service + "." + c.Namespace + ".svc"; {
	case r.CASecret == "":
	case controller.Name == traefikName:
		c.Manifests = append(c.Manifests, object("traefik.io/v1alpha1", "ServersTransport", c.Namespace, c.Name, dict{
			"spec": dict{"serverName": text(serverName), "rootCAs": list{dict{"secret": text(r.CASecret)}}},
		}))
		exposed.ServiceAnnotations = dict{
			"traefik.ingress.kubernetes.io/service.serversscheme":    text("https"),
			"traefik.ingress.kubernetes.io/service.serverstransport": text(c.Namespace + "-" + c.Name + "@kubernetescrd"),
		}
	default:
		// ingress-nginx checks a backend's certificate only against a Secret that also holds a client key.
		annotations["nginx.ingress.kubernetes.io/backend-protocol"] = text("HTTPS")
	}
	backend := dict{"service": dict{"name": text(r.Service), "port": dict{"number": number(r.Port)}}}
	c.Manifests = append(c.Manifests, object("networking.k8s.io/v1", "Ingress", c.Namespace, c.Name, dict{
		"metadata": dict{"annotations": annotations},
		"spec": dict{
			"ingressClassName": text(ingressClass(controller)),
			"tls":              list{dict{"hosts": texts(exposed.Host), "secretName": text(secret)}},
			"rules": list{dict{
				"host": text(exposed.Host),
				"http": dict{"paths": list{dict{"path": text("/"), "pathType": text("Prefix"), "backend": backend}}},
			}},
		},
	}))
	return exposed, true
}

// fullHost puts a name under dns.domain, unless it is there already.
func fullHost(e *model.Environment, host string) string {
	if host == e.Domain() || strings.HasSuffix(host, "."+e.Domain()) {
		return host
	}
	return host + "." + e.Domain()
}

// issuesCertificates reports whether the environment has clusterIssuer.
func issuesCertificates(e *model.Environment) bool {
	c := e.Builtin(certManagerName)
	return c != nil && e.Spec.DNS.ZoneID != "" && model.SettingsOf[certManagerSettings](c).Issuer != "none"
}

func ingressClass(controller *model.Component) string {
	if controller.Name == ingressNginxName {
		return "nginx"
	}
	return traefikName
}

// exposeHost is expose for a host that is optional, and may hold references.
func exposeHost(e *model.Environment, c *model.Component, r route) (exposure, bool) {
	if r.Host == "" {
		return exposure{}, false
	}
	if r.Host = e.ExpandText(r.Host, r.At); !forms().host.MatchString(r.Host) {
		e.Source.Error("invalid-name", r.At, fmt.Sprintf("%q is not a host name, so the Ingress would be refused.", r.Host), "Use lower-case letters, digits, hyphens and dots.")
		return exposure{}, false
	}
	return expose(e, c, r)
}
