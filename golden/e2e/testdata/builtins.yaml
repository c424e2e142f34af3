# Every built-in on a tainted pool, in every identity mode, in three partitions and from a mirror.
version: 1
project: all

defaults:
  account: "123456789012"
  region: eu-west-1
  kubernetes: "1.35"
  tags: { owner: "platform team", url: "https://example.com/a=b" }
  cluster: { public_cidrs: [81.2.69.160/32] }
  access:
    ops: { principal: "arn:${eksgen:partition}:iam::123456789012:role/ops", role: cluster-admin }
  dns: { zone_id: Z0123456789ABCDEFGHIJ, domain: all.example.com, acme_email: ops@example.com }
  node_pools:
    general: { instance_types: [m6i.xlarge], min: 3, max: 6 }
    tools: { instance_types: [m6i.4xlarge], min: 3, max: 3, taints: ["tools=true:NoSchedule"] }
    gpu:
      provisioner: karpenter
      instance_types: [g6, g5.xlarge]
      max: 4
      zones: 2
      ami: 1.35.2-20260801
      labels: { team: ml }
      taints: ["nvidia.com/gpu:NoSchedule"]
      security_groups: [sg-0123456789abcdef0]
      max_unavailable: 25%
      kubelet: { maxPods: 40, evictionHard: { memory.available: 5% }, shutdownGracePeriod: 30s }
      user_data: "#!/bin/bash\necho {{ hello }}\n"
      karpenter:
        node_pool: { template: { spec: { requirements: [{ key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["33"] }] } } }
        node_class: { detailedMonitoring: true }
    spot: { provisioner: karpenter, os: bottlerocket, ami: 1.50.0-0a1b2c3d, instance_types: [m7g.large], capacity: [spot], max: 9 }
  addons:
    vpc-cni: { version: v1.22.4-eksbuild.14, config: { env: { ENABLE_PREFIX_DELEGATION: "true" } } }
    kube-proxy: { version: v1.35.3-eksbuild.62 }
    coredns: { version: v1.13.2-eksbuild.68 }
    eks-pod-identity-agent: { version: v1.3.10-eksbuild.3 }
    aws-ebs-csi-driver: { version: v1.67.0-eksbuild.1 }
  buckets:
    data:
    snapshots:
  components:
    aws-load-balancer-controller: { version: 3.5.0, pool: tools, service_account: own-lbc }
    karpenter: { version: 1.14.1, pool: tools, service_account: own-karpenter }
    cluster-autoscaler: { version: 9.59.0, pool: tools, service_account: own-autoscaler }
    nvidia-device-plugin: { version: 0.20.0 }
    traefik: { version: 41.3.0, pool: tools, service_account: own-traefik, permissions: { buckets: { data: read } } }
    ingress-nginx: { version: 4.15.1, pool: tools, service_account: own-nginx, permissions: { buckets: { data: read } }, settings: { source_cidrs: [10.0.0.0/8] } }
    cert-manager: { version: v1.21.1, pool: tools, service_account: own-cert-manager }
    external-dns: { version: 1.21.1, pool: tools, service_account: own-dns }
    external-secrets: { version: 2.8.0, pool: tools, service_account: own-secrets, settings: { secrets: [a], parameters: [/b/*], store_namespaces: [argocd] } }
    argo-cd:
      version: 10.1.1
      pool: tools
      service_account: own-argo
      permissions: { buckets: { data: write } }
      settings: { repository: "https://git.example.com/all.git", host: argocd }
    vault: { version: 0.34.1, pool: tools, service_account: own-vault }
    eck-operator: { version: 3.5.0, pool: tools, service_account: own-operator }
    elasticsearch: { version: 9.6.0, pool: tools, service_account: own-search, settings: { snapshots: { bucket: snapshots } } }
    kibana: { version: 9.6.0, pool: tools, service_account: own-kibana, settings: { host: kibana } }
    filebeat: { version: 9.6.0, service_account: own-beat }
    shop:
      pool: tools
      permissions: { buckets: { data: read } }
      app: { image: "123456789012.dkr.ecr.eu-west-1.amazonaws.com/shop:1.0.0", port: 8080, health: /, host: shop, vault_secrets: [shop/config] }

environments:
  pod-identity:
  irsa:
    region: us-gov-west-1
    components:
      aws-load-balancer-controller: &irsa { identity: irsa }
      karpenter: *irsa
      cluster-autoscaler: *irsa
      traefik: *irsa
      ingress-nginx: *irsa
      cert-manager: *irsa
      external-dns: *irsa
      external-secrets: *irsa
      argo-cd: *irsa
      vault: *irsa
      elasticsearch: *irsa
      shop: *irsa
  static:
    region: cn-northwest-1
    components:
      aws-load-balancer-controller: &static { identity: static }
      karpenter: *static
      cluster-autoscaler: *static
      traefik: *static
      ingress-nginx: *static
      cert-manager: *static
      external-dns: *static
      external-secrets: *static
      argo-cd: *static
      vault: *static
      elasticsearch: *static
      shop: *static
  nginx:
    components:
      aws-load-balancer-controller: { enabled: false }
      traefik: { enabled: false }
  isolated:
    network: { nat: none }
    components:
      aws-load-balancer-controller: &mirrored { values: { image: { repository: &image 123456789012.dkr.ecr.eu-west-1.amazonaws.com/mirror } } }
      cluster-autoscaler: *mirrored
      external-dns: *mirrored
      nvidia-device-plugin: *mirrored
      karpenter: { values: { controller: { image: { repository: *image } } } }
      traefik: { values: { image: { registry: *image } } }
      ingress-nginx: { values: { global: { image: { registry: *image } } } }
      cert-manager: { values: { imageRegistry: *image } }
      external-secrets: { values: { global: { repository: *image } } }
      argo-cd: { values: { global: { image: { repository: *image } }, dex: { image: { repository: *image } }, redis: { image: { repository: *image } } } }
      vault: &absent { enabled: false }
      eck-operator: *absent
      elasticsearch: *absent
      kibana: *absent
      filebeat: *absent
      shop: *absent
