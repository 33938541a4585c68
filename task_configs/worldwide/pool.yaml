# How the file names of each region's articles start.
prefixes:
  africa: [af_, afs_, alg_, eg_, ghana_, et_, kenya_, mauritius_, nm_, panaf_, sa_]
  asia: [asia_, bangladesh_, cn_article, in_, jp_, kr_, mong_, my_star, th_, pk_article, tw_]
  indigenous: [aus_, canada_, nz_rnz]
  latam: [arg_, bol_, chile_, col_, cosrica_, cosric_, cuba_, ecuador_, elsalv_, guyana_, hond_, mex_, nic_, pan_,
    paraguay_, peru_, uruguay_, ven_]
  middle_east: [iran_, israel_, jr_, kw_, oman_, qt_, saud_, uae_]

# Train and dev articles that share a paragraph or ten running words with the test set. A test recomputes the list.
leaking:
  - af_allaf_19
  - af_ips_15
  - aus_abc_1
  - aus_newscomaus_11
  - cn_article_scmp_1
  - cn_article_scmp_41
  - israel_haaretz_12
  - kw_arabtimes_2
  - kw_times_10
  - kw_times_11
  - kw_times_6
  - kw_times_7
  - pan_newsroompanama_2
  - sa_star_1
  - sa_star_17
  - sa_star_18
  - sa_star_2
  - sa_star_20
  - saud_gazette_11
  - th_post_1
  - th_post_10
