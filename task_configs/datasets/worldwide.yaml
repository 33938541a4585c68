description: The five Worldwide regions, pooled
members: [worldwide_africa, worldwide_asia, worldwide_indigenous, worldwide_latam, worldwide_middle_east]
