"""The demo's subject areas, each with the phrases that its papers use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Area:
    name: str
    field: str
    tasks: list[str]
    methods: list[str]
    data: list[str]


# field | area | tasks | methods | kinds of data
_TABLE = """
Learning | Classification | imbalanced classification, multi-label prediction, cost-sensitive learning, label noise correction | boosted trees, margin maximisation, calibrated ensembles, nearest prototypes | tabular records, rare classes, noisy labels
Learning | Clustering | subspace clustering, hierarchical clustering, choosing the number of clusters, consensus clustering | spectral partitioning, density peaks, mixture models, centroid seeding | high-dimensional points, overlapping groups, unlabelled samples
Learning | Deep learning | representation learning, network pruning, knowledge distillation, self-supervised pretraining | attention layers, contrastive losses, residual networks, gradient clipping | large neural models, augmented views, hidden activations
Learning | Reinforcement learning | policy evaluation, exploration, reward shaping, offline control | contextual bandits, temporal differences, actor-critic updates, regret bounds | logged trajectories, sparse rewards, simulated agents
Learning | Probabilistic models | posterior inference, uncertainty estimation, density estimation, structure learning | variational approximations, Gaussian processes, Gibbs sampling, message passing | latent variables, graphical models, hierarchical priors
Graphs | Graph mining | subgraph matching, triangle counting, dense subgraph discovery, motif enumeration | core decomposition, edge sampling, canonical labelling, graph sparsifiers | massive graphs, attributed graphs, hypergraphs
Graphs | Social networks | community detection, influence maximisation, rumour tracing, tie strength prediction | diffusion cascades, modularity search, centrality measures, homophily models | follower networks, online communities, friendship ties
Graphs | Graph learning | node classification, link prediction, graph generation, node embedding | graph convolutions, random walks, neighbourhood aggregation, graph kernels | heterogeneous graphs, molecular graphs, citation networks
Graphs | Knowledge bases | entity resolution, fact completion, ontology alignment, rule induction | relation embeddings, logical constraints, path reasoning, schema matching | knowledge graphs, linked data, entity catalogues
Text | Text mining | topic discovery, sentiment analysis, keyphrase extraction, document summarisation | topic models, word embeddings, phrase segmentation, lexicon induction | news articles, product reviews, short messages
Text | Information retrieval | query expansion, passage ranking, relevance feedback, result diversification | inverted indexes, dense retrievers, learning to rank, click models | search logs, web pages, test collections
Text | Language models | question answering, hallucination detection, instruction following, machine translation | prompt tuning, retrieval augmentation, constrained decoding, subword tokenisers | multilingual corpora, long contexts, dialogue transcripts
Text | Recommender systems | cold-start recommendation, next-item prediction, rating prediction, playlist continuation | matrix factorisation, collaborative filtering, session encoders, popularity debiasing | implicit feedback, shopping baskets, user histories
Systems | Data streams | concept drift detection, heavy hitter tracking, quantile estimation, distinct counting | sliding windows, reservoir sampling, linear sketches, incremental updates | unbounded streams, packet traces, event logs
Systems | Distributed computing | straggler mitigation, model synchronisation, job scheduling, fault recovery | parameter servers, gradient compression, checkpointing, work stealing | compute clusters, accelerator pools, edge devices
Systems | Databases | query optimisation, cardinality estimation, data cleaning, index tuning | learned indexes, join ordering, columnar compression, materialised views | relational tables, data lakes, transactional workloads
Systems | Pattern mining | frequent itemset mining, sequence mining, subgroup discovery, association rule pruning | prefix trees, closed patterns, description length, support bounds | transaction databases, event sequences, binary matrices
Society | Privacy | membership inference, anonymisation, private data release, secure aggregation | differential privacy, calibrated noise, homomorphic encryption, federated averaging | sensitive records, census tables, personal devices
Society | Fairness and explanation | bias auditing, counterfactual explanation, feature attribution, fair allocation | parity constraints, Shapley values, surrogate rules, recourse search | loan decisions, hiring data, protected groups
Society | Causal inference | treatment effect estimation, causal discovery, uplift modelling, experiment design | propensity weighting, instrumental variables, synthetic controls, doubly robust estimators | observational studies, randomised trials, hidden confounders
Applications | Time series | demand forecasting, change point detection, motif search, gap imputation | dynamic time warping, seasonal decomposition, state space models, wavelet features | sensor readings, electricity loads, irregular series
Applications | Anomaly detection | fraud detection, intrusion detection, outlier scoring, fault diagnosis | isolation forests, reconstruction errors, one-class boundaries, extreme value theory | card payments, system alerts, machine vibrations
Applications | Health and biology | disease risk prediction, drug repurposing, gene expression analysis, patient phenotyping | survival models, pathway enrichment, sequence alignment, cohort matching | clinical records, protein structures, medical images
Applications | Spatial data | traffic prediction, route planning, map matching, hotspot detection | spatial grids, kriging, trajectory compression, road network indexes | vehicle traces, satellite imagery, city maps
"""


def _area(line: str) -> Area:
    field, name, *phrases = line.split(" | ")
    return Area(name, field, *(group.split(", ") for group in phrases))


AREAS = [_area(line) for line in _TABLE.strip().splitlines()]
