"""The works that methods texts cite, in APA style."""

REFERENCES = {
    "Andersen & Pohar Perme, 2010": (
        "Andersen, P. K., & Pohar Perme, M. (2010). Pseudo-observations in survival analysis. Statistical "
        "Methods in Medical Research, 19(1), 71–99."
    ),
    "Baayen et al., 2008": (
        "Baayen, R. H., Davidson, D. J., & Bates, D. M. (2008). Mixed-effects modeling with crossed random "
        "effects for subjects and items. Journal of Memory and Language, 59(4), 390–412."
    ),
    "Barr et al., 2013": (
        "Barr, D. J., Levy, R., Scheepers, C., & Tily, H. J. (2013). Random effects structure for "
        "confirmatory hypothesis testing: Keep it maximal. Journal of Memory and Language, 68(3), 255–278."
    ),
    "Bylinskii et al., 2019": (
        "Bylinskii, Z., Judd, T., Oliva, A., Torralba, A., & Durand, F. (2019). What do different evaluation "
        "metrics tell us about saliency models? IEEE Transactions on Pattern Analysis and Machine Intelligence, "
        "41(3), 740–757."
    ),
    "Cameron et al., 2011": (
        "Cameron, A. C., Gelbach, J. B., & Miller, D. L. (2011). Robust inference with multiway clustering. "
        "Journal of Business & Economic Statistics, 29(2), 238–249."
    ),
    "Chen & Qin, 2010": (
        "Chen, S. X., & Qin, Y.-L. (2010). A two-sample test for high-dimensional data with applications to "
        "gene-set testing. The Annals of Statistics, 38(2), 808–835. https://doi.org/10.1214/09-AOS716"
    ),
    "Dunn et al., 2024": (
        "Dunn, M. J., Alexander, R. G., Amiebenomo, O. M., Arblaster, G., Atan, D., Erichsen, J. T., "
        "Ettinger, U., Giardini, M. E., Gilchrist, I. D., Hamilton, R., Hessels, R. S., Hodgins, S., Hooge, "
        "I. T. C., Jackson, B. S., Lee, H., Macknik, S. L., Martinez-Conde, S., Mcilreavy, L., Muratori, L. "
        "M., . . . Sprenger, A. (2024). Minimal reporting guideline for research involving eye tracking "
        "(2023 edition). Behavior Research Methods, 56(5), 4351–4357. "
        "https://doi.org/10.3758/s13428-023-02187-1"
    ),
    "Feldt, 1965": (
        "Feldt, L. S. (1965). The approximate sampling distribution of Kuder-Richardson reliability "
        "coefficient twenty. Psychometrika, 30(3), 357–370."
    ),
    "Greenhouse & Geisser, 1959": (
        "Greenhouse, S. W., & Geisser, S. (1959). On methods in the analysis of profile data. "
        "Psychometrika, 24(2), 95–112."
    ),
    "Hartigan & Hartigan, 1985": (
        "Hartigan, J. A., & Hartigan, P. M. (1985). The dip test of unimodality. The Annals of Statistics, "
        "13(1), 70–84."
    ),
    "Hemerik et al., 2020": (
        "Hemerik, J., Goeman, J. J., & Finos, L. (2020). Robust testing in generalized linear models by "
        "sign flipping score contributions. Journal of the Royal Statistical Society: Series B, 82(3), "
        "841–864."
    ),
    "Holm, 1979": (
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of "
        "Statistics, 6(2), 65–70."
    ),
    "Kaplan & Meier, 1958": (
        "Kaplan, E. L., & Meier, P. (1958). Nonparametric estimation from incomplete observations. Journal "
        "of the American Statistical Association, 53(282), 457–481. "
        "https://doi.org/10.1080/01621459.1958.10501452"
    ),
    "Kelley, 1935": (
        "Kelley, T. L. (1935). An unbiased correlation ratio measure. Proceedings of the National Academy "
        "of Sciences, 21(9), 554–559."
    ),
    "Krejtz et al., 2014": (
        "Krejtz, K., Szmidt, T., Duchowski, A. T., & Krejtz, I. (2014). Entropy-based statistical analysis "
        "of eye movement transitions. In Proceedings of the Symposium on Eye Tracking Research and "
        "Applications (pp. 159–166). ACM. https://doi.org/10.1145/2578153.2578176"
    ),
    "Krizhevsky et al., 2012": (
        "Krizhevsky, A., Sutskever, I., & Hinton, G. E. (2012). ImageNet classification with deep "
        "convolutional neural networks. In Advances in Neural Information Processing Systems 25 (pp. "
        "1097–1105)."
    ),
    "Kümmerer et al., 2015": (
        "Kümmerer, M., Wallis, T. S. A., & Bethge, M. (2015). Information-theoretic model comparison unifies "
        "saliency metrics. Proceedings of the National Academy of Sciences, 112(52), 16054–16059."
    ),
    "Lee et al., 2019": (
        "Lee, S., Hwang, Y., Jin, Y., Ahn, S., & Park, J. (2019). Effects of individuality, education, and "
        "image on visual attention: Analyzing eye-tracking data using machine learning. Journal of Eye "
        "Movement Research, 12(2), 4. https://doi.org/10.16910/jemr.12.2.4"
    ),
    "Little, 1988": (
        "Little, R. J. A. (1988). Missing-data adjustments in large surveys. Journal of Business & Economic "
        "Statistics, 6(3), 287–296."
    ),
    "Lloyd, 1982": (
        "Lloyd, S. P. (1982). Least squares quantization in PCM. IEEE Transactions on Information Theory, "
        "28(2), 129–137."
    ),
    "MacKinnon & White, 1985": (
        "MacKinnon, J. G., & White, H. (1985). Some heteroskedasticity-consistent covariance matrix "
        "estimators with improved finite sample properties. Journal of Econometrics, 29(3), 305–325."
    ),
    "Maldonado & Greenland, 1993": (
        "Maldonado, G., & Greenland, S. (1993). Simulation study of confounder-selection strategies. "
        "American Journal of Epidemiology, 138(11), 923–936."
    ),
    "Maris & Oostenveld, 2007": (
        "Maris, E., & Oostenveld, R. (2007). Nonparametric statistical testing of EEG- and MEG-data. "
        "Journal of Neuroscience Methods, 164(1), 177–190. https://doi.org/10.1016/j.jneumeth.2007.03.024"
    ),
    "Meinshausen et al., 2009": (
        "Meinshausen, N., Meier, L., & Bühlmann, P. (2009). P-values for high-dimensional regression. Journal "
        "of the American Statistical Association, 104(488), 1671–1681."
    ),
    "Mundlak, 1978": (
        "Mundlak, Y. (1978). On the pooling of time series and cross section data. Econometrica, 46(1), "
        "69–85."
    ),
    "Oquab et al., 2024": (
        "Oquab, M., Darcet, T., Moutakanni, T., Vo, H., Szafraniec, M., Khalidov, V., Fernandez, P., Haziza, D., "
        "Massa, F., El-Nouby, A., Assran, M., Ballas, N., Galuba, W., Howes, R., Huang, P.-Y., Li, S.-W., Misra, "
        "I., Rabbat, M., Sharma, V., . . . Bojanowski, P. (2024). DINOv2: Learning robust visual features without "
        "supervision. Transactions on Machine Learning Research."
    ),
    "Parsons et al., 2019": (
        "Parsons, S., Kruijt, A.-W., & Fox, E. (2019). Psychological science needs a standard practice of "
        "reporting the reliability of cognitive-behavioral measurements. Advances in Methods and Practices in "
        "Psychological Science, 2(4), 378–395."
    ),
    "Pipper et al., 2012": (
        "Pipper, C. B., Ritz, C., & Bisgaard, H. (2012). A versatile method for confirmatory evaluation of "
        "the effects of a covariate in multiple models. Journal of the Royal Statistical Society: Series C, "
        "61(2), 315–326."
    ),
    "Prosser et al., 2026": (
        "Prosser, J., Metzger, A., & Toscani, M. (2026). A data-driven approach for comparing gaze "
        "allocation across conditions. Journal of Eye Movement Research, 19(2), 33. "
        "https://doi.org/10.3390/jemr19020033"
    ),
    "Salvucci & Goldberg, 2000": (
        "Salvucci, D. D., & Goldberg, J. H. (2000). Identifying fixations and saccades in eye-tracking "
        "protocols. In Proceedings of the Symposium on Eye Tracking Research & Applications (pp. 71–78). "
        "ACM. https://doi.org/10.1145/355017.355028"
    ),
    "Satterthwaite, 1946": (
        "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components. "
        "Biometrics Bulletin, 2(6), 110–114."
    ),
    "Šidák, 1967": (
        "Šidák, Z. (1967). Rectangular confidence regions for the means of multivariate normal "
        "distributions. Journal of the American Statistical Association, 62(318), 626–633."
    ),
    "Westfall & Young, 1993": (
        "Westfall, P. H., & Young, S. S. (1993). Resampling-based multiple testing: Examples and methods "
        "for p-value adjustment. Wiley."
    ),
    "Westfall et al., 2014": (
        "Westfall, J., Kenny, D. A., & Judd, C. M. (2014). Statistical power and optimal design in "
        "experiments in which samples of participants respond to samples of stimuli. Journal of "
        "Experimental Psychology: General, 143(5), 2020–2045."
    ),
    "Winkler et al., 2014": (
        "Winkler, A. M., Ridgway, G. R., Webster, M. A., Smith, S. M., & Nichols, T. E. (2014). Permutation "
        "inference for the general linear model. NeuroImage, 92, 381–397."
    ),
}


def cited_in(text: str) -> tuple[str, ...]:
    """The keys of the works that a text names, as in '(Holm, 1979)' or 'Holm (1979)'."""
    plain = text.replace(" and ", " & ").replace("’s (", " (").replace("'s (", " (")
    return tuple(key for key in REFERENCES if key in plain or "{} ({}".format(*key.rsplit(", ", 1)) in plain)
