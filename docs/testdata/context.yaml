# What the manual's examples take for granted.
version: 1
project: shop
defaults:
  account: "123456789012"
  region: eu-west-1
  kubernetes: "1.36"
  cluster: { public_cidrs: [81.2.69.160/32] }
  access:
    ops: { principal: "arn:aws:iam::123456789012:role/ops", role: cluster-admin }
  dns: { zone_id: Z0123456789ABCDEFGHIJ, domain: "${eksgen:env}.example.com", acme_email: ops@example.com }
  node_pools:
    general: { instance_types: [m6i.2xlarge], min: 3, max: 3 }
  addons:
    vpc-cni: { version: v1.22.4-eksbuild.14 }
    kube-proxy: { version: v1.36.0-eksbuild.58 }
    coredns: { version: v1.14.7-eksbuild.28 }
    eks-pod-identity-agent: { version: v1.3.10-eksbuild.3 }
    aws-ebs-csi-driver: { version: v1.67.0-eksbuild.1 }
environments:
  dev:
