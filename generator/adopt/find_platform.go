package adopt

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// A private endpoint drops packets from outside, and refuses nothing.
const kubernetesPatience = 8 * time.Second

func (c *cloud) platformFinders() map[string]finder {
	accounts := c.shared("service accounts", "", c.kubernetesObjects("/api/v1/serviceaccounts"))
	return map[string]finder{
		"kubernetes_default_service_account_v1": accounts,
		"kubernetes_namespace_v1":               c.shared("namespaces", "", c.kubernetesObjects("/api/v1/namespaces")),
		"kubernetes_service_account_v1":         accounts,
		"kubernetes_storage_class_v1":           c.shared("storage classes", "", c.kubernetesObjects("/apis/storage.k8s.io/v1/storageclasses")),
		"helm_release":                          c.shared("releases", "", c.releases),
	}
}

func (c *cloud) kubernetesObjects(path string) finder {
	return func(ctx context.Context, _ attributes) (objects []*object, err error) {
		items, err := c.api.list(ctx, path)
		for _, item := range items {
			id := item.Name
			if item.Namespace != "" {
				id = item.Namespace + "/" + id
			}
			objects = append(objects, newObject(&id, pair{"metadata.name", &item.Name}, pair{"metadata.namespace", &item.Namespace}))
		}
		return objects, err
	}
}

// releases reads the labels of Helm's records. One that never finished an install is left for the deploy.
func (c *cloud) releases(ctx context.Context, _ attributes) (objects []*object, err error) {
	records, err := c.api.list(ctx, "/api/v1/secrets?labelSelector="+url.QueryEscape("owner=helm,status in (deployed,superseded)"))
	seen := map[[2]string]bool{}
	for _, record := range records {
		if release := [2]string{record.Namespace, record.Labels["name"]}; !seen[release] {
			seen[release] = true
			objects = append(objects, newObject(nil, pair{"namespace", &release[0]}, pair{"name", &release[1]}))
		}
	}
	return objects, err
}

// kubernetesAPI lists metadata, and so never receives a Secret's contents.
type kubernetesAPI struct {
	endpoint, token string
	client          *http.Client
}

// connect signs in to a cluster as `aws eks get-token` does.
func connect(ctx context.Context, cfg aws.Config, cluster *object) (*kubernetesAPI, error) {
	authority, err := base64.StdEncoding.DecodeString(cluster.one("certificate_authority.data"))
	trusted := x509.NewCertPool()
	if err != nil || !trusted.AppendCertsFromPEM(authority) {
		return nil, fmt.Errorf("the cluster %s has no API endpoint yet", cluster.one("name"))
	}
	signed, err := sts.NewPresignClient(sts.NewFromConfig(cfg)).PresignGetCallerIdentity(ctx, nil, sts.WithPresignClientFromClientOptions(
		sts.WithAPIOptions(smithyhttp.SetHeaderValue("x-k8s-aws-id", cluster.one("name")), smithyhttp.SetHeaderValue("X-Amz-Expires", "60"))))
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: trusted}}
	return &kubernetesAPI{
		endpoint: cluster.one("endpoint"),
		token:    "k8s-aws-v1." + base64.RawURLEncoding.EncodeToString([]byte(signed.URL)),
		client:   &http.Client{Transport: transport, Timeout: kubernetesPatience},
	}, nil
}

type metadata struct {
	Name, Namespace string
	Labels          map[string]string
}

func (k *kubernetesAPI) list(ctx context.Context, path string) (items []metadata, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, k.endpoint+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+k.token)
	request.Header.Set("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1")
	response, err := k.client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("the Kubernetes API at %s cannot be reached: %w", k.endpoint, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the Kubernetes API answered %s", response.Status)
	}
	var list struct{ Items []struct{ Metadata metadata } }
	err = json.NewDecoder(response.Body).Decode(&list)
	for _, item := range list.Items {
		items = append(items, item.Metadata)
	}
	return items, err
}
