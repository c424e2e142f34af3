version: 1
project: shop

defaults:
  account: "123456789012"
  region: eu-west-1
  kubernetes: "1.36"
  cluster:
    public_cidrs: [81.2.69.160/32]
  access:
    ops: { principal: "arn:aws:iam::${eksgen:account}:role/ops", role: cluster-admin }
  node_pools:
    general: { instance_types: [m6i.large], min: 2, max: 4 }
  addons:
    vpc-cni: { version: v1.22.4-eksbuild.14 }
    kube-proxy: { version: v1.36.0-eksbuild.58 }
    coredns: { version: v1.14.7-eksbuild.28 }
    eks-pod-identity-agent: { version: v1.3.10-eksbuild.3 }
    aws-ebs-csi-driver: { version: v1.67.0-eksbuild.1 }

environments:
  prod:
    network: { cidr: 10.1.0.0/16, nat: per-zone }
  dev:
