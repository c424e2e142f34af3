package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/golden/e2e/fakeeks"
	"github.com/eksgen/eksgen/schema/catalog"
)

const data = "../../schema/catalog/data"

func instanceType(name, arch, more string) string {
	return fmt.Sprintf(`<item><instanceType>%s</instanceType><processorInfo><supportedArchitectures><item>%s</item></supportedArchitectures></processorInfo>
<vCpuInfo><defaultVCpus>4</defaultVCpus></vCpuInfo><memoryInfo><sizeInMiB>8192</sizeInMiB></memoryInfo>
<networkInfo><maximumNetworkInterfaces>8</maximumNetworkInterfaces><ipv4AddressesPerInterface>10</ipv4AddressesPerInterface><defaultNetworkCardIndex>0</defaultNetworkCardIndex>
<networkCards><item><networkCardIndex>0</networkCardIndex><maximumNetworkInterfaces>3</maximumNetworkInterfaces></item><item><networkCardIndex>1</networkCardIndex><maximumNetworkInterfaces>5</maximumNetworkInterfaces></item></networkCards></networkInfo>%s</item>`, name, arch, more)
}

// fakeEC2 answers the three calls, with instance types on two pages.
func fakeEC2(w http.ResponseWriter, r *http.Request) {
	var body string
	switch r.FormValue("Action") + r.FormValue("NextToken") {
	case "DescribeInstanceTypes":
		body = "<nextToken>-2</nextToken><instanceTypeSet>" + instanceType("mac9.metal", "arm64_mac", "") + instanceType("m99g.metal", "arm64", "") + "</instanceTypeSet>"
	case "DescribeInstanceTypes-2":
		body = "<instanceTypeSet>" + instanceType("g99.xlarge", "x86_64", `<hypervisor>nitro</hypervisor><supportedUsageClasses><item>spot</item></supportedUsageClasses>
<gpuInfo><gpus><item><name>X1</name><manufacturer>NVIDIA</manufacturer></item></gpus></gpuInfo>`) + "</instanceTypeSet>"
	case "DescribeRegions":
		body = `<regionInfo><item><regionName>eu-west-1</regionName></item><item><regionName>eu-west-9</regionName><optInStatus>not-opted-in</optInStatus></item></regionInfo>`
	case "DescribeAvailabilityZones":
		body = `<availabilityZoneInfo><item><zoneId>euw1-az0</zoneId><zoneType>availability-zone</zoneType></item><item><zoneId>euw1-dub1-az1</zoneId><zoneType>local-zone</zoneType></item></availabilityZoneInfo>`
	}
	fmt.Fprintf(w, "<%[1]sResponse>%[2]s</%[1]sResponse>", r.FormValue("Action"), body)
}

// refreshed runs against stand-ins that offer 1.37 and a new 1.38, and returns a reader of the tables.
func refreshed(t *testing.T, ec2 http.HandlerFunc) (func(name string) string, error) {
	eks := fakeeks.New(fakeeks.Config{PageSize: 1})
	end := time.Date(2028, 3, 4, 0, 0, 0, 0, time.UTC)
	for _, version := range []string{"1.10", "1.37", "1.38"} {
		eks.AddClusterVersion(types.ClusterVersionInformation{ClusterVersion: &version, EndOfStandardSupportDate: &end, EndOfExtendedSupportDate: new(end.AddDate(1, 0, 0))})
	}
	for addon := range catalog.AddonBuilds() {
		if addon != "metrics-server" {
			eks.AddDefaultAddonBuild(addon, "v99.0.0-eksbuild.1", "1.10", "1.37", "1.38")
		}
	}
	eks.AddDefaultAddonBuild("metrics-server", "v0.9.0-eksbuild.12", "1.38")
	eks.AddAddonBuild("metrics-server", "v0.9.2-eksbuild.1", "1.38")
	eks.AddAddonBuild("metrics-server", "v0.10.0-eksbuild.1", "1.38")
	mux := http.NewServeMux()
	mux.Handle("POST /{$}", ec2)
	mux.Handle("/", eks)
	server := httptest.NewServer(mux)
	defer server.Close()

	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(data)); err != nil {
		t.Fatal(err)
	}
	cfg := aws.Config{Region: "us-east-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")}
	r := &refresh{dir: dir, cfg: cfg, regions: []string{"us-east-1"}, today: end.AddDate(-1, 0, 0), out: io.Discard}
	return func(name string) string { return read(t, dir, name) }, r.run(t.Context())
}

func read(t *testing.T, dir, name string) string {
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRefresh(t *testing.T) {
	table, err := refreshed(t, fakeEC2)
	if err != nil {
		t.Fatal(err)
	}
	for name, wants := range map[string][]string{
		"kubernetes.json": {
			`"as_of": "2027-03-04"`, "Pods with gitRepo volumes no longer run.",
			"\"version\": \"1.37\",\n   \"standard_until\": \"2028-03-04\"", "\"version\": \"1.38\",\n   \"standard_until\": \"2028-03-04\",\n   \"extended_until\": \"2029-03-04\"",
		},
		"addon-builds.csv": {
			"\ncoredns,v99.0.0-eksbuild.1,1.37 1.38,,1.37 1.38\n",
			"\ncoredns,v1.14.7-eksbuild.28,1.35 1.36,,1.36\n", // what AWS no longer lists is kept
			"\nmetrics-server,v0.10.0-eksbuild.1,1.38,,\nmetrics-server,v0.9.2-eksbuild.1,1.38,,1.38\n",
		},
		"instance-types.csv": {"\ng99.xlarge,4,8192,x86_64,3,10,29,nvidia,X1,nitro,true,false\n", "\nm99g.metal,4,8192,arm64,3,10,29,,,metal,false,false\n", "\nt3.micro,"},
		"regions.csv":        {"\neu-west-1,aws,amazonaws.com,true,euw1-az1 euw1-az2 euw1-az3,euw1-az0 euw1-az1 euw1-az2 euw1-az3,\n", "\neu-west-9,aws,amazonaws.com,false,,,\n"},
	} {
		for _, want := range wants {
			if !strings.Contains(table(name), want) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
		for _, unwanted := range []string{"mac9", `"1.10"`, ",1.10 ", "kube-proxy,v1.37.0-eksbuild.32"} {
			if strings.Contains(table(name), unwanted) {
				t.Errorf("%s holds %q", name, unwanted)
			}
		}
	}
	for _, row := range strings.Split(strings.TrimSpace(read(t, data, "regions.csv")), "\n")[1:] {
		if throughDefaultZones := strings.Join(strings.Split(row, ",")[:5], ",") + ","; !strings.Contains(table("regions.csv"), "\n"+throughDefaultZones) {
			t.Errorf("%s changed", throughDefaultZones)
		}
	}
}

func TestAFailureWritesNothing(t *testing.T) {
	table, err := refreshed(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	if err == nil || !strings.Contains(err.Error(), "instance types") {
		t.Errorf("got %v, want an error about instance types", err)
	}
	if diff := cmp.Diff(read(t, data, "addon-builds.csv"), table("addon-builds.csv")); diff != "" {
		t.Error(diff)
	}
}
