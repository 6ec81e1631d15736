--- # error: 41 ports.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egressDeny:
  - toPorts:
    - ports: [{port: '1'}, {port: '2'}, {port: '3'}, {port: '4'}, {port: '5'}, {port: '6'},
        {port: '7'}, {port: '8'}, {port: '9'}, {port: '10'}, {port: '11'}, {port: '12'}, {port: '13'},
        {port: '14'}, {port: '15'}, {port: '16'}, {port: '17'}, {port: '18'}, {port: '19'}, {port: '20'},
        {port: '21'}, {port: '22'}, {port: '23'}, {port: '24'}, {port: '25'}, {port: '26'}, {port: '27'},
        {port: '28'}, {port: '29'}, {port: '30'}, {port: '31'}, {port: '32'}, {port: '33'}, {port: '34'},
        {port: '35'}, {port: '36'}, {port: '37'}, {port: '38'}, {port: '39'}, {port: '40'}, {port: '41'}]

--- # passes: One range.
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: store, namespace: retail}
spec:
  endpointSelector: {matchLabels: {app: store}}
  egressDeny:
  - toPorts:
    - ports: [{port: '1', endPort: 41}]
