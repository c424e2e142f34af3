"""Serves moto on the given address, mended where it differs from AWS in ways that tests would see."""

import gc
import logging
import sys

import xmltodict
from moto.ec2.models.launch_templates import LaunchTemplate
from moto.ec2.models.subnets import SubnetBackend
from moto.ec2.models.vpcs import VPCBackend
from moto.ec2.responses import nat_gateways
from moto.ec2.utils import parse_user_data
from moto.iam import models as iam
from moto.iam.access_control import PermissionResult
from moto.iam.responses import IamResponse
from moto.logs.responses import LogsResponse
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from moto.route53 import models as route53
from moto.s3.models import FakeBucket
from moto.s3.responses import S3Response
from moto.sqs.models import Queue
from werkzeug.serving import make_server


def mends(owner, name):
    """Replaces a method with the decorated function, which takes the original first."""
    original = getattr(owner, name)

    def replace(mended):
        setattr(owner, name, lambda *args, **kwargs: mended(original, *args, **kwargs))

    return replace


iam.SERVICE_NAME_CONVERSION.update(
    {
        "spot": "EC2Spot",
        "elasticloadbalancing": "ElasticLoadBalancing",
        "eks": "AmazonEKS",
        "eks-nodegroup": "AmazonEKSNodegroup",
    }
)

# Without its mode the provider reads neither a gateway's subnet nor its address, and replaces an imported one.
nat_gateways.DESCRIBE_NAT_GATEWAYS_RESPONSE = nat_gateways.DESCRIBE_NAT_GATEWAYS_RESPONSE.replace(
    "<connectivityType>", "<availabilityMode>zonal</availabilityMode><connectivityType>"
)


@mends(S3Response, "_bucket_response_put")
def keep_tags_of_new_bucket(original, self, request, bucket_name, querystring):
    response = original(self, request, bucket_name, querystring)
    if not querystring and self.body:
        settings = xmltodict.parse(self.body, force_list={"Tag"})["CreateBucketConfiguration"]
        if tags := ((settings or {}).get("Tags") or {}).get("Tag"):
            self.backend.put_bucket_tagging(bucket_name, {t["Key"]: t["Value"] or "" for t in tags})
    return response


@mends(route53, "create_route53_zone_id")
def start_zone_ids_with_z(original, *args, **kwargs):
    return "Z" + original(*args, **kwargs)[:20]


@mends(FakeBucket, "get_permission")
def leave_bucket_policies_unjudged(*_):
    # moto ignores conditions, so a policy that denies plain HTTP denies everything.
    return PermissionResult.NEUTRAL


@mends(LaunchTemplate, "create_version")
def keep_template_data_as_given(original, self, data, description):
    # moto adds the template's own tags to its first version, and encodes later user data twice.
    tagged = data.get("TagSpecifications", [])
    data["TagSpecifications"] = [tags for tags in tagged if tags["ResourceType"] != "launch-template"]
    if self.versions:
        data["UserData"] = parse_user_data(data.get("UserData"))
    return original(self, data, description)


@mends(SubnetBackend, "create_subnet")
def make_no_default_subnet_by_zone_id(original, self, *args, **kwargs):
    subnet = original(self, *args, **kwargs)
    if not self.get_vpc(subnet.vpc_id).is_default:
        subnet.default_for_az = subnet.map_public_ip_on_launch = False
    return subnet


@mends(VPCBackend, "describe_vpc_endpoint_services")
def offer_every_endpoint_service(_, self, service_names, filters, region, **__):
    # moto knows no wildcards in filters, and loads all of its services to list their names.
    wanted = {each["Name"]: each["Values"] for each in filters or []}
    kind = wanted.get("service-type", ["Interface"])[0]
    names = [name.split(f"{region}.")[-1] for name in service_names or wanted.get("service-name", [])]
    services = [self.default_vpc_endpoint_service_factory(region, [], name, kind)[0] for name in names]
    return {"servicesDetails": services, "serviceNames": [each["ServiceName"] for each in services], "nextToken": None}


@mends(Queue, "url")
def spell_queue_urls_as_aws_does(_, self, request_url):
    # The provider imports no other form. Clients only pass it as a name, to the endpoint they were given.
    return f"https://sqs.{self.region}.amazonaws.com/{self.account_id}/{self.name}"


def associate_kms_key(self):
    self.logs_backend.groups[self._get_param("logGroupName")].kms_key_id = self._get_param("kmsKeyId")
    return "{}"


def list_no_service_credentials(_):
    # The provider asks before it deletes a user.
    return "<{0}Response><{0}Result><ServiceSpecificCredentials/></{0}Result></{0}Response>".format("ListServiceSpecificCredentials")


LogsResponse.associate_kms_key = associate_kms_key
IamResponse.list_service_specific_credentials = list_no_service_credentials

# Loading moto's models makes millions of objects that live for good.
gc.set_threshold(200_000)
logging.getLogger("werkzeug").setLevel(logging.ERROR)
host, port = sys.argv[1].split(":")
# One request at a time: moto's backends are not safe for threads.
server = make_server(host, int(port), DomainDispatcherApplication(create_backend_app))
print("listening", flush=True)
server.serve_forever()
