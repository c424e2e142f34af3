package model

import (
	"cmp"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

// StorageClass is the name of the default class, which exists wherever the EBS driver does.
const StorageClass = "gp3"

// Bucket is an entry of buckets.
type Bucket struct {
	Entry     string // its key in the spec
	Label     string
	Path      schema.Path
	Spec      *schema.Bucket
	Name, ARN string
}

// Registry is an entry of registries.
type Registry struct {
	Entry          string // its key in the spec
	Label          string
	Path           schema.Path
	Spec           *schema.Registry
	Name, ARN, URL string
}

func (e *Environment) resolveStorage() {
	for _, entry := range value.Keys(e.Spec.Buckets) {
		b := &Bucket{Entry: entry, Label: Label(entry), Path: schema.Path{"buckets", entry}, Spec: e.Spec.Buckets[entry]}
		b.Name = cmp.Or(e.ExpandText(b.Spec.Name, b.Path.To("name")), e.Prefix+"-"+entry+"-"+e.Account)
		b.ARN = e.GlobalARN("s3", b.Name)
		e.Buckets = append(e.Buckets, b)
		e.references["buckets."+entry+".name"], e.references["buckets."+entry+".arn"] = value.Text(b.Name), value.Text(b.ARN)
		if !b.Spec.Existing {
			e.Key(DataKey)
		}
	}
	for _, entry := range value.Keys(e.Spec.Registries) {
		r := &Registry{Entry: entry, Label: Label(entry), Path: schema.Path{"registries", entry}, Spec: e.Spec.Registries[entry]}
		r.Name = cmp.Or(e.ExpandText(r.Spec.Name, r.Path.To("name")), e.Prefix+"-"+entry)
		r.ARN = e.ARN("ecr", "repository/"+r.Name)
		r.URL = e.Account + ".dkr.ecr." + e.Region.Name + "." + e.Region.DNSSuffix + "/" + r.Name
		e.Registries = append(e.Registries, r)
		e.references["registries."+entry+".url"] = value.Text(r.URL)
		e.Key(DataKey)
	}
}

// BucketNamed returns the bucket that the spec names at a path, or reports it and returns nil.
func (e *Environment) BucketNamed(entry string, at schema.Path) *Bucket {
	bucket := find(e.Buckets, func(b *Bucket) bool { return b.Entry == entry })
	if bucket == nil {
		e.rejectUnknown("bucket", entry, at, value.Keys(e.Spec.Buckets))
	}
	return bucket
}

// RegistryNamed returns the registry that the spec names at a path, or reports it and returns nil.
func (e *Environment) RegistryNamed(entry string, at schema.Path) *Registry {
	registry := find(e.Registries, func(r *Registry) bool { return r.Entry == entry })
	if registry == nil {
		e.rejectUnknown("registry", entry, at, value.Keys(e.Spec.Registries))
	}
	return registry
}

// BucketStatements let a workload read a bucket, or also write it, through the data key where that encrypts it.
func (e *Environment) BucketStatements(b *Bucket, write bool) []Statement {
	onBucket := []string{"s3:GetBucketLocation", "s3:ListBucket"}
	onObjects := []string{"s3:GetObject"}
	onKey := []string{"kms:Decrypt"}
	if write {
		onBucket = append(onBucket, "s3:ListBucketMultipartUploads", "s3:ListBucketVersions")
		onObjects = append(onObjects, "s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload", "s3:ListMultipartUploadParts")
		onKey = append(onKey, "kms:GenerateDataKey")
	}
	statements := []Statement{Allow("", onBucket...).On(b.ARN), Allow("", onObjects...).On(b.ARN + "/*")}
	if !b.Spec.Existing {
		statements = append(statements, Allow("", onKey...).OnValue(e.Key(DataKey).ARN).When("StringEquals", "kms:ViaService", e.ViaService("s3")))
	}
	return statements
}

// ECRHost is a private registry: <account>.dkr.ecr.<region>.<domain>.
type ECRHost struct{ Host, Account, Region string }

// ParseECRHost reads the host of an image or an oci:// repository, and reports whether it is a private ECR.
func ParseECRHost(address string) (ECRHost, bool) {
	host, _, _ := strings.Cut(strings.TrimPrefix(address, "oci://"), "/")
	parts := strings.Split(host, ".")
	if len(parts) < 6 || parts[1] != "dkr" || !strings.HasPrefix(parts[2], "ecr") {
		return ECRHost{}, false
	}
	return ECRHost{host, parts[0], parts[3]}, true
}
