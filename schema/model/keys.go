package model

import "github.com/eksgen/eksgen/schema/value"

// KeyPurpose says what a KMS key encrypts. No two purposes share a key.
type KeyPurpose string

// The purposes.
const (
	ClusterKey KeyPurpose = "cluster"
	LogsKey    KeyPurpose = "logs"
	VolumesKey KeyPurpose = "volumes"
	DataKey    KeyPurpose = "data"
	VaultKey   KeyPurpose = "vault"
)

var keyDescriptions = map[KeyPurpose]string{
	ClusterKey: "Kubernetes API data",
	LogsKey:    "control-plane and flow logs",
	VolumesKey: "node disks and persistent volumes",
	DataKey:    "buckets and registries",
	VaultKey:   "Vault's root key (auto-unseal)",
}

// Key is a KMS key that eksgen makes.
type Key struct {
	Purpose  KeyPurpose
	Encrypts string
	Alias    string
	ARN      value.Late
}

// Key returns the key for a purpose. While the environment is being resolved, asking for one adds it.
func (e *Environment) Key(purpose KeyPurpose) *Key {
	key := find(e.Keys, func(k *Key) bool { return k.Purpose == purpose })
	if key == nil {
		key = &Key{purpose, keyDescriptions[purpose], "alias/" + e.Prefix + "-" + string(purpose), value.Late{Output: string(purpose) + "_key_arn"}}
		e.Keys = append(e.Keys, key)
	}
	return key
}

// VolumeKeyStatements let principal-less IAM policies, or a key policy once a
// principal is added, attach volumes encrypted with the key at resource.
// The grant stands apart, as its condition key is absent from the other calls.
func VolumeKeyStatements(resource value.Value) []Statement {
	return []Statement{
		Allow("UseVolumeKey", "kms:Encrypt", "kms:Decrypt", "kms:ReEncrypt*", "kms:GenerateDataKey*", "kms:DescribeKey").OnValue(resource),
		Allow("GrantVolumeKey", "kms:CreateGrant").OnValue(resource).When("Bool", "kms:GrantIsForAWSResource", "true"),
	}
}
