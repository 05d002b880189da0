apiVersion: 1
providers:
  - name: Firstcome
    type: file
    options:
      path: /etc/grafana/dashboards
