package rules

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const (
	maxTaints        = 50
	maxUserDataBytes = 16384
	labelFix         = "Use up to 63 letters, digits and inner . _ or -. A key may have a domain and a slash before that."
)

func checkNodeLabels(e *model.Environment, p *model.Pool) {
	for _, key := range value.Keys(p.Spec.Labels) {
		at, text := p.Path.To("labels", key), p.Spec.Labels[key]
		reserved := func(why string) {
			e.Source.Error("reserved-label", at, fmt.Sprintf("The label %s is reserved: %s.", key, why), "Use a key of your own, such as role or example.com/role.")
		}
		switch kubernetes := inDomain(key, "kubernetes.io", "k8s.io"); {
		case key == model.PoolLabel:
			reserved("eksgen sets it to the pool's name, and places pods by it")
		case inDomain(key, "eks.amazonaws.com"), kubernetes && !p.Karpenter:
			reserved("EKS would refuse it, or the kubelet would not start and the node group would fail with no word of why")
		case p.Karpenter && (inDomain(key, "karpenter.sh", "karpenter.k8s.aws") || key == "kubernetes.io/hostname"):
			reserved("Karpenter sets it, and would refuse the NodePool")
		case !isLabelKey(key) || len(key) > maxLabelLength && !p.Karpenter:
			e.Source.Error("invalid-value", at, fmt.Sprintf("%q is not a label key that EKS and the kubelet take, so no node would join.", key), labelFix)
		case !isLabelValue(text):
			invalid(e.Source, at, text, "the kubelet would not start with that value", labelFix)
		case text == "" && !p.Karpenter:
			invalid(e.Source, at, text, "CreateNodegroup refuses an empty label", `Give it a value, such as "true".`)
		case kubernetes && !inDomain(key, "node.kubernetes.io", "node-restriction.kubernetes.io"):
			e.Source.Warn("doubtful-node-setting", at, fmt.Sprintf("The label %s is in Kubernetes' own domain, which some versions of Karpenter refuse.", key), "Use a key of your own, such as role or example.com/role.")
		}
	}
}

func checkTaints(e *model.Environment, p *model.Pool) {
	list, taints := p.Path.To("taints"), p.Spec.Taints
	if len(taints) > maxTaints {
		e.Source.Error("invalid-value", list, fmt.Sprintf("The pool has %d taints, and EKS takes %d at most.", len(taints), maxTaints), "Drop some.")
		return
	}
	for i, taint := range taints {
		switch at := list.Item(i); {
		case !isLabelKey(taint.Key) || !isLabelValue(taint.Value) || len(taint.Key) > maxLabelLength && !p.Karpenter:
			invalid(e.Source, at, taint.String(), "EKS or the kubelet would refuse its key or its value", labelFix)
		case slices.ContainsFunc(taints[:i], func(t schema.Taint) bool { return t.Key == taint.Key && t.Effect == taint.Effect }):
			invalid(e.Source, at, taint.String(), "Kubernetes refuses a node with two taints of one key and effect", "Keep one of them.")
		}
	}
}

var hasQuotedTable = pattern(`(?ms).*^\s*\[[\w.-]*["'][^\n,=]*\]\s*$.*`)

func checkUserData(e *model.Environment, p *model.Pool) {
	at, text := p.Path.To("user_data"), p.Spec.UserData
	refuse := func(message, fix string) { e.Source.Error("invalid-user-data", at, message, fix) }
	switch size := max(len(p.UserData), len(text)); {
	case text == "":
	case size > maxUserDataBytes:
		refuse(fmt.Sprintf("The user data comes to %d bytes, and EC2 takes %d, EKS's own part included.", size, maxUserDataBytes), "Keep the long part in S3, and fetch it from a short script.")
	case p.Bottlerocket():
		if !p.Karpenter && (hasQuotedTable(p.UserData) || strings.Contains(p.UserData, `\"`)) {
			refuse("EKS's TOML parser takes neither a quoted key in a table's header nor an escaped quote, and the node group would fail.", `Move the quoted key into the table as "key" = value, and put text with quotes between single ones.`)
		}
	case strings.Contains(text, "/etc/eks/bootstrap.sh"):
		e.Source.Warn("doubtful-node-setting", at, "AL2023 has no /etc/eks/bootstrap.sh, so this script would fail there; EKS joins the node by itself.", "Remove the call, and put its settings under kubelet.")
	case strings.HasPrefix(text, "#!") && strings.HasSuffix(strings.SplitN(text, "\n", 2)[0], "\r"):
		refuse("The script's first line ends in a carriage return, so the node would find no such interpreter.", "Use Unix line endings.")
	case strings.HasPrefix(text, "#cloud-config"), strings.HasPrefix(text, "apiVersion:"), strings.HasPrefix(text, "kind:"), strings.HasPrefix(text, "---"):
		if err := yaml.Unmarshal([]byte(text), new(yaml.Node)); err != nil {
			refuse(fmt.Sprintf("The user data is not valid YAML, so the node would skip it or not join (%v).", err), "Correct it; the line counts from the start of user_data.")
		}
	}
}

// kubeletFields are those of KubeletConfiguration v1beta1.
const kubeletFields = `address allowedUnsafeSysctls authentication authorization cgroupDriver cgroupRoot cgroupsPerQOS clusterDNS clusterDomain
configMapAndSecretChangeDetectionStrategy containerLogMaxFiles containerLogMaxSize containerLogMaxWorkers containerLogMonitorInterval
containerRuntimeEndpoint contentType cpuCFSQuota cpuCFSQuotaPeriod cpuManagerPolicy cpuManagerPolicyOptions cpuManagerReconcilePeriod
crashLoopBackOff enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler enableDebuggingHandlers enableProfilingHandler
enableServer enableSystemLogHandler enableSystemLogQuery enforceNodeAllocatable eventBurst eventRecordQPS evictionHard evictionMaxPodGracePeriod
evictionMinimumReclaim evictionPressureTransitionPeriod evictionSoft evictionSoftGracePeriod failCgroupV1 failSwapOn featureGates fileCheckFrequency
hairpinMode healthzBindAddress healthzPort httpCheckFrequency imageGCHighThresholdPercent imageGCLowThresholdPercent imageMaximumGCAge
imageMinimumGCAge imagePullCredentialsVerificationPolicy imageServiceEndpoint iptablesDropBit iptablesMasqueradeBit kernelMemcgNotification
kubeAPIBurst kubeAPIQPS kubeReserved kubeReservedCgroup kubeletCgroups localStorageCapacityIsolation logging makeIPTablesUtilChains maxOpenFiles
maxParallelImagePulls maxPods memoryManagerPolicy memorySwap memoryThrottlingFactor mergeDefaultEvictionSettings nodeLeaseDurationSeconds
nodeStatusMaxImages nodeStatusReportFrequency nodeStatusUpdateFrequency oomScoreAdj podCIDR podLogsDir podPidsLimit podsPerCore port
preloadedImagesVerificationAllowlist protectKernelDefaults providerID qosReserved readOnlyPort registerNode registerWithTaints registryBurst
registryPullQPS reservedMemory reservedSystemCPUs resolvConf rotateCertificates runOnce runtimeRequestTimeout seccompDefault serializeImagePulls
serverTLSBootstrap showHiddenMetricsForVersion shutdownGracePeriod shutdownGracePeriodByPodPriority shutdownGracePeriodCriticalPods
singleProcessOOMKill staticPodPath staticPodURL staticPodURLHeader streamingConnectionIdleTimeout syncFrequency systemCgroups systemReserved
systemReservedCgroup tlsCertFile tlsCipherSuites tlsMinVersion tlsPrivateKeyFile topologyManagerPolicy topologyManagerPolicyOptions
topologyManagerScope tracing userNamespaces volumePluginDir volumeStatsAggPeriod`

var (
	isDurationField = pattern(`.*(?:Period|Frequency|Timeout|GCAge|Interval|PeriodCriticalPods)`)
	isDuration      = pattern(`0|(?:[\d.]+(?:ns|us|ms|s|m|h))+`)
)

func checkKubelet(e *model.Environment, p *model.Pool) {
	for _, field := range value.Keys(p.Spec.Kubelet) {
		at, setting := p.Path.To("kubelet", field), p.Spec.Kubelet[field]
		if want := kubeletFault(field, setting); want != "" {
			e.Source.Error("invalid-value", at, fmt.Sprintf("The kubelet would not start with this %s, and no node would join.", field), "Use "+want+".")
			continue
		}
		if p.Bottlerocket() || p.Karpenter { // each has a closed set of its own
			continue
		}
		if known := strings.Fields(kubeletFields); !slices.Contains(known, field) {
			nearest, _ := schema.Nearest(field, known)
			e.Source.Warn("doubtful-node-setting", at, fmt.Sprintf("eksgen knows no KubeletConfiguration field %s, and the kubelet skips those that it lacks.", field), "The nearest is "+nearest+".")
		} else if field == "maxPods" {
			e.Source.Warn("doubtful-node-setting", at, "On AL2023, a managed node group works out maxPods itself, and its value may win over this one.", `For more pods, set env.ENABLE_PREFIX_DELEGATION: "true" in vpc-cni's config before the pool is made.`)
		}
	}
}

// kubeletFault gives the form that a setting should have and does not, or nothing.
func kubeletFault(field string, setting value.Value) string {
	text, _ := setting.(value.Text)
	switch field {
	case "maxPods", "max-pods":
		if n, ok := wholeNumber(setting); !ok || n < 1 {
			return "a whole number above zero, without quotes"
		}
	case "imageGCHighThresholdPercent", "imageGCLowThresholdPercent":
		if n, ok := wholeNumber(setting); !ok || n < 0 || n > 100 {
			return "a whole number from 0 to 100, without quotes"
		}
	case "evictionMaxPodGracePeriod", "podPidsLimit", "podsPerCore", "containerLogMaxFiles", "registryPullQPS", "registryBurst", "kubeAPIQPS", "kubeAPIBurst":
		if _, ok := wholeNumber(setting); !ok {
			return "a whole number, without quotes"
		}
	case "kubeReserved", "systemReserved", "evictionHard", "evictionSoft", "evictionSoftGracePeriod", "evictionMinimumReclaim":
		if amounts, ok := setting.(value.Map); !ok || firstNonText(amounts) != "" {
			return `a mapping of text, such as { cpu: "1", memory: 1Gi }`
		}
	default:
		if isDurationField(field) && !isDuration(string(text)) {
			return "a span with its unit, such as 30s"
		}
	}
	return ""
}
