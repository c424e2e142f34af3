"""Prints a line for each resource of the kinds that eksgen's output can make."""

from functools import cache

import boto3
import jmespath

client = cache(boto3.client)
default_vpc = jmespath.search("Vpcs[?IsDefault].VpcId | [0]", client("ec2").describe_vpcs())
ours = f"VpcId != '{default_vpc}'"

for kind, service, action, query, *arguments in [
    ("vpc", "ec2", "describe_vpcs", f"Vpcs[?{ours}].VpcId"),
    ("subnet", "ec2", "describe_subnets", f"Subnets[?{ours}].SubnetId"),
    ("security-group", "ec2", "describe_security_groups", f"SecurityGroups[?{ours}].GroupId"),
    ("internet-gateway", "ec2", "describe_internet_gateways", f"InternetGateways[?Attachments[0].{ours}].InternetGatewayId"),
    ("nat-gateway", "ec2", "describe_nat_gateways", "NatGateways[?State != 'deleted'].NatGatewayId"),
    ("endpoint", "ec2", "describe_vpc_endpoints", "VpcEndpoints[?State != 'deleted'].VpcEndpointId"),
    ("address", "ec2", "describe_addresses", "Addresses[].AllocationId"),
    ("flow-log", "ec2", "describe_flow_logs", "FlowLogs[].FlowLogId"),
    ("launch-template", "ec2", "describe_launch_templates", "LaunchTemplates[].LaunchTemplateName"),
    ("cluster", "eks", "list_clusters", "clusters"),
    ("role", "iam", "list_roles", "Roles[].RoleName"),
    ("user", "iam", "list_users", "Users[].UserName"),
    ("policy", "iam", "list_policies", "Policies[].PolicyName", ("Scope", "Local")),
    ("instance-profile", "iam", "list_instance_profiles", "InstanceProfiles[].InstanceProfileName"),
    ("oidc-provider", "iam", "list_open_id_connect_providers", "OpenIDConnectProviderList[].Arn"),
    ("alias", "kms", "list_aliases", "Aliases[?!starts_with(AliasName, 'alias/aws/')].AliasName"),
    ("log-group", "logs", "describe_log_groups", "logGroups[].logGroupName"),
    ("registry", "ecr", "describe_repositories", "repositories[].repositoryName"),
    ("bucket", "s3", "list_buckets", "Buckets[].Name"),
    ("table", "dynamodb", "list_tables", "TableNames"),
    ("queue", "sqs", "list_queues", "QueueUrls"),
    ("rule", "events", "list_rules", "Rules[].Name"),
    ("secret", "secretsmanager", "list_secrets", "SecretList[].Name"),
]:
    for name in jmespath.search(query, getattr(client(service), action)(**dict(arguments))) or []:
        print(kind, name)

aliases = client("kms").list_aliases()["Aliases"]
made_by_aws = {alias.get("TargetKeyId") for alias in aliases if alias["AliasName"].startswith("alias/aws/")}
for key in client("kms").list_keys()["Keys"]:
    if key["KeyId"] not in made_by_aws:
        print("key", key["KeyId"], client("kms").describe_key(KeyId=key["KeyId"])["KeyMetadata"]["KeyState"])
