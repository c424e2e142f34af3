# Each case: the plan's changes by address, what the look-ups found, the flags, and the guard's findings.
harmless changes pass:
  changes:
    aws_iam_role.workload_api: { actions: [delete], before: { name: api } }
    aws_s3_bucket.logs: { actions: [update], before: {}, after: {} }
    aws_eks_node_group.general: { actions: [update], before: { labels: {}, version: "1.35" }, after: { labels: { a: b }, version: "1.35" } }
    aws_kms_key.data: { actions: [forget], before: {} }
    aws_eks_cluster.this:
      actions: [update]
      before: { version: "1.35", encryption_config: [], vpc_config: [{ subnet_ids: [a, b] }] }
      after: { version: "1.35", encryption_config: [{ provider: [{ key_arn: new }] }], vpc_config: [{ subnet_ids: [b, a] }] }

every guarded kind is stopped:
  changes:
    aws_ecr_repository.api: { actions: [delete, create], replace_paths: [[encryption_configuration, 0, kms_key]] }
    aws_eks_cluster.this: { actions: [delete] }
    aws_kms_key.data: { actions: [delete] }
    aws_s3_bucket.logs: { actions: [delete] }
    aws_vpc.this: { actions: [create, delete], replace_paths: [[cidr_block]] }
    kubernetes_namespace_v1.shop: { actions: [delete] }
  want:
    - "stop: aws_ecr_repository.api: the plan replaces this registry (forced by encryption_configuration.kms_key), and the data that depends on it is lost."
    - "stop: aws_eks_cluster.this: the plan deletes this cluster, and the data that depends on it is lost."
    - "stop: aws_kms_key.data: the plan deletes this key, and the data that depends on it is lost."
    - "stop: aws_s3_bucket.logs: the plan deletes this bucket, and the data that depends on it is lost."
    - "stop: aws_vpc.this: the plan replaces this VPC (forced by cidr_block)."
    - "stop: kubernetes_namespace_v1.shop: the plan deletes this namespace, and the data that depends on it is lost."

the flag allows its own address alone:
  changes:
    aws_s3_bucket.log: { actions: [delete] }
    aws_s3_bucket.logs: { actions: [delete] }
  flags: [--allow-replace, aws_s3_bucket.logs]
  want:
    - "stop: aws_s3_bucket.log: the plan deletes this bucket, and the data that depends on it is lost."
    - "note: aws_s3_bucket.logs: the plan deletes this bucket, and the data that depends on it is lost. Allowed by --allow-replace."

a cluster cannot be replaced under its own name:
  changes:
    aws_eks_cluster.this: { actions: [create, delete], before: { name: a }, after: { name: a }, replace_paths: [[role_arn]] }
  flags: [--allow-replace=aws_eks_cluster.this]
  want: ["stop: aws_eks_cluster.this: the plan replaces this cluster (forced by role_arn), and two clusters cannot share a name."]

a tainted cluster is named as such:
  changes:
    aws_eks_cluster.this: { actions: [create, delete], action_reason: replace_because_tainted, before: { name: a }, after: { name: a } }
  want: ["stop: aws_eks_cluster.this: the plan replaces this cluster, because an interrupted run left it tainted."]

one minor up passes:
  changes:
    aws_eks_cluster.this: { actions: [update], before: { version: "1.39" }, after: { version: "1.40" } }
  want: ["note: The control plane goes from Kubernetes 1.39 to 1.40."]

a skipped minor cannot be allowed:
  changes:
    aws_eks_cluster.this: { actions: [update], before: { version: "1.31" }, after: { version: "1.33" } }
  flags: [--allow-replace, aws_eks_cluster.this]
  want: ["stop: aws_eks_cluster.this: the plan goes from Kubernetes 1.31 to 1.33, and EKS moves one minor at a time."]

a lowered minor:
  changes:
    aws_eks_cluster.this: { actions: [update], before: { version: "1.32" }, after: { version: "1.31" } }
  want: ["stop: aws_eks_cluster.this: the plan lowers Kubernetes from 1.32 to 1.31."]

another key or subnet set:
  changes:
    aws_eks_cluster.this:
      actions: [update]
      before: { encryption_config: [{ provider: [{ key_arn: old }] }], vpc_config: [{ subnet_ids: [a, b] }] }
      after: { encryption_config: [{ provider: [{}] }], vpc_config: [{ subnet_ids: [a, c] }] }
  want:
    - "stop: aws_eks_cluster.this: the plan changes the cluster's key, which is fixed for the cluster's life."
    - "stop: aws_eks_cluster.this: the plan changes the control plane's subnets, which fails unless they are in the same VPC and zones."

only other subnets than the control plane's can be allowed to go:
  changes:
    aws_eks_cluster.this: { actions: [no-op], before: { vpc_config: [{ subnet_ids: [subnet-a, subnet-b] }] } }
    aws_subnet.private_b: { actions: [delete], before: { id: subnet-b } }
    aws_subnet.private_c: { actions: [delete], before: { id: subnet-c } }
    aws_subnet.public_c: { actions: [delete], before: { id: subnet-d } }
    aws_eip.c: { actions: [delete], before: { public_ip: 192.0.2.1 } }
  flags: [--allow-replace, aws_subnet.private_b, --allow-replace, aws_subnet.private_c]
  want:
    - "stop: aws_subnet.private_b: the plan deletes subnet-b, which the control plane uses and EKS will not release."
    - "note: aws_subnet.private_c: the plan deletes subnet-c. Its route goes first, which cuts off whatever still runs in it. Allowed by --allow-replace."
    - "stop: aws_subnet.public_c: the plan deletes subnet-d. Its route goes first, which cuts off whatever still runs in it."
    - "note: aws_eip.c: the egress address 192.0.2.1 is given up. Update the allow-lists that name it."

an addon's role can change, but not go:
  changes:
    aws_eks_addon.dropped: { actions: [update], before: { service_account_role_arn: a }, after: { service_account_role_arn: null } }
    aws_eks_addon.never: { actions: [update], before: { service_account_role_arn: "" }, after: { service_account_role_arn: null } }
    aws_eks_addon.renewed: { actions: [update], before: { service_account_role_arn: a }, after: {}, after_unknown: { service_account_role_arn: true } }
  want: ["stop: aws_eks_addon.dropped: the plan takes this addon's IRSA role away, which the provider cannot do."]

a pinned image must move with a roll:
  changes:
    aws_eks_node_group.moves:
      { actions: [update], expressions: { release_version: {} }, before: { release_version: a, version: "1.31" }, after: { release_version: b, version: "1.32" } }
    aws_eks_node_group.stays:
      { actions: [update], expressions: { release_version: {} }, before: { release_version: a, launch_template: [{ version: "1" }] }, after: { release_version: a } }
  facts: { budgets: [] }
  want:
    - "note: aws_eks_node_group.moves: every node is drained and replaced in turn."
    - "stop: aws_eks_node_group.stays: its nodes are rolled while the ami pin stays. The provider then leaves the pin out, so EKS takes the latest image and cannot go back."

a successor must be as large as the group that it replaces:
  changes:
    aws_eks_node_group.grown: { actions: [create, delete], before: { scaling_config: [{ desired_size: 9 }] }, after: { scaling_config: [{ desired_size: 2 }] } }
    aws_eks_node_group.level: { actions: [create, delete], before: { scaling_config: [{ desired_size: 2 }] }, after: { scaling_config: [{ desired_size: 2 }] } }
  facts: { budgets: [] }
  want:
    - "stop: aws_eks_node_group.grown: its successor starts with 2 nodes, and must take the pods of 9 at once."
    - "note: aws_eks_node_group.level: a new group is created, then the old nodes all go within five minutes."

the caller's access, whatever its path:
  changes:
    aws_eks_access_entry.namesake: { actions: [delete], before: { principal_arn: "arn:aws:iam::210987654321:role/ops" } }
    aws_eks_access_entry.other: { actions: [delete], before: { principal_arn: "arn:aws:iam::123456789012:role/ops/reader" } }
    aws_eks_access_entry.user: { actions: [delete], before: { principal_arn: "arn:aws:iam::123456789012:user/ops" } }
    aws_eks_access_policy_association.ops: { actions: [delete], before: { principal_arn: "arn:aws:iam::123456789012:role/team/ops" } }
  want: ["stop: aws_eks_access_policy_association.ops: the plan deletes your own access to the cluster."]

a node group needs a successor:
  changes:
    aws_eks_node_group.first: { actions: [create, delete], before: { node_group_name: first-1 }, replace_paths: [[instance_types]] }
    aws_eks_node_group.gone: { actions: [delete], before: { node_group_name: gone-1 } }
    aws_eks_node_group.last: { actions: [delete, create], before: { node_group_name: last-1 } }
    aws_eks_node_group.old_half: { actions: [delete], deposed: 1a2b3c4d, before: { node_group_name: old-1 } }
  facts: { budgets: [] }
  want:
    - "note: aws_eks_node_group.first: a new group is created (forced by instance_types), then the old nodes all go within five minutes."
    - "stop: aws_eks_node_group.gone: the plan deletes this node group with no successor to take its pods."
    - "stop: aws_eks_node_group.last: the plan deletes this node group with no successor to take its pods."

a Karpenter pool is drained first:
  changes:
    aws_iam_instance_profile.bastion: { actions: [delete] }
    aws_iam_instance_profile.karpenter_spot_apps: { actions: [delete] }
  want:
    - "stop: aws_iam_instance_profile.karpenter_spot_apps: the plan removes the Karpenter pool spot-apps, whose nodes are drained and deleted first."
    - "drain: spot-apps"

a roll asks for budgets once:
  changes: &rolls
    aws_eks_node_group.a: { actions: [update], before: { node_group_name: a-1, launch_template: [{ version: "1" }] }, after: { launch_template: [{}] } }
    aws_eks_node_group.b: { actions: [update], before: { node_group_name: b-1, version: "1.31" }, after: { version: "1.32" } }
  want:
    - &roll_a "note: aws_eks_node_group.a: every node is drained and replaced in turn."
    - &roll_b "note: aws_eks_node_group.b: every node is drained and replaced in turn."
    - "ask: budgets"

a budget blocks the group that runs its pods:
  changes: *rolls
  facts: { budgets: [{ name: shop/db, groups: [b-1] }] }
  want: [*roll_a, *roll_b, "stop: aws_eks_node_group.b: its nodes cannot be drained, as these disruption budgets allow no eviction: shop/db."]

unread budgets are not passed over in silence:
  changes: *rolls
  facts: { budgets: null }
  want: [*roll_a, *roll_b, "note: Disruption budgets were not checked: the cluster could not be read."]

bounds that exclude the live size:
  changes:
    aws_eks_node_group.fits:
      actions: [update]
      before: { node_group_name: fits-1, scaling_config: [{ min_size: 1, max_size: 4, desired_size: 3 }] }
      after: { scaling_config: [{ min_size: 3, max_size: 3, desired_size: 3 }] }
    aws_eks_node_group.up:
      actions: [update]
      before: { node_group_name: up-1, scaling_config: [{ min_size: 1, max_size: 3, desired_size: 2 }] }
      after: { scaling_config: [{ min_size: 4, max_size: 6, desired_size: 2 }] }
  want:
    - "note: aws_eks_node_group.up: first goes from 2 to 4 nodes, to fit its new bounds."
    - "resize: up-1 minSize=1,maxSize=4,desiredSize=4"

what exists is not created again:
  changes:
    aws_cloudwatch_log_group.cluster: { actions: [create], after: { name: /aws/eks/a/cluster } }
    aws_ecr_repository.api: { actions: [create], after: { name: api } }
    aws_eks_cluster.this: { actions: [create], after: { name: a } }
    aws_vpc.this: { actions: [create], after: {} }
  facts: { "existing aws_vpc ": vpc-1, existing aws_ecr_repository api: null, existing aws_eks_cluster a: a }
  want:
    - "ask: existing aws_cloudwatch_log_group /aws/eks/a/cluster"
    - "stop: aws_eks_cluster.this: the plan creates this cluster, but a already exists and the state does not know it."
    - "stop: aws_vpc.this: the plan creates this VPC, but vpc-1 already exists and the state does not know it."

imports are shown, and guarded like the rest:
  changes:
    aws_ecr_repository.api: { actions: [delete, create], importing: { id: api } }
    aws_vpc.this: { actions: [no-op], importing: { id: vpc-1 } }
  want:
    - "note: aws_ecr_repository.api: imported from api."
    - "note: aws_vpc.this: imported from vpc-1."
    - "stop: aws_ecr_repository.api: the plan replaces this registry, and the data that depends on it is lost."

releases that hold data or CRDs:
  changes:
    helm_release.db: { actions: [delete], before: { name: db, namespace: shop } }
    helm_release.operator: { actions: [delete], before: { name: operator, namespace: system } }
    helm_release.vault: { actions: [delete, create], before: { name: vault, namespace: vault, description: Holds data } }
    helm_release.web: { actions: [delete], before: { name: web, namespace: shop } }
  facts:
    holdings:
      - { what: the claim data-db-0, namespace: shop, release: db }
      - { what: the claim made-by-operator, namespace: system, release: null }
  want:
    - "stop: helm_release.db: the plan deletes this release, which holds the claim data-db-0."
    - "stop: helm_release.operator: the plan deletes this release, which holds the claim made-by-operator."
    - "stop: helm_release.vault: the plan replaces this release, which holds data."

releases that a run left half-way:
  changes:
    helm_release.failed: { actions: [create], after: { name: failed, namespace: a } }
    helm_release.fine: { actions: [update], after: { name: fine, namespace: a } }
    helm_release.lost: { actions: [create], after: { name: lost, namespace: a } }
    helm_release.new: { actions: [create], after: { name: lost, namespace: b } }
    helm_release.pending: { actions: [update], after: { name: pending, namespace: a } }
  facts:
    releases:
      - { namespace: a, name: failed, revision: 1, status: failed }
      - { namespace: a, name: fine, revision: 10, status: deployed }
      - { namespace: a, name: fine, revision: 9, status: pending-upgrade }
      - { namespace: a, name: lost, revision: 3, status: deployed }
      - { namespace: a, name: pending, revision: 2, status: pending-upgrade }
  want:
    - "stop: helm_release.failed: a failed install of this release is in the cluster but not in the state."
    - "stop: helm_release.lost: this release is in the cluster but not in the state."
    - "stop: helm_release.pending: Helm has this release as pending-upgrade, left by a run that is still going or was cut short."
