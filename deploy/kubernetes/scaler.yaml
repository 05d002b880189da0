# Scales on the backlog in MySQL. The queue's length would mislead: a message holds from 1 to 256 requests.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: firstcome-worker
spec:
  scaleTargetRef:
    name: firstcome-worker
  # Never zero: workers also expire holds, repair the gate and send notifications.
  minReplicaCount: 2
  maxReplicaCount: 8
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        query: max(firstcome_pending_requests)
        # One worker for each 5,000 pending requests.
        threshold: "5000"
