"""The works that methods texts cite, in APA style."""

REFERENCES = {
    "Chen & Qin, 2010": (
        "Chen, S. X., & Qin, Y.-L. (2010). A two-sample test for high-dimensional data with applications to "
        "gene-set testing. The Annals of Statistics, 38(2), 808–835. https://doi.org/10.1214/09-AOS716"
    ),
    "Dunn et al., 2024": (
        "Dunn, M. J., Alexander, R. G., Amiebenomo, O. M., Arblaster, G., Atan, D., Erichsen, J. T., "
        "Ettinger, U., Giardini, M. E., Gilchrist, I. D., Hamilton, R., Hessels, R. S., Hodgins, S., "
        "Hooge, I. T. C., Jackson, B. S., Lee, H., Macknik, S. L., Martinez-Conde, S., Mcilreavy, L., "
        "Muratori, L. M., . . . Sprenger, A. (2024). Minimal reporting guideline for research involving "
        "eye tracking (2023 edition). Behavior Research Methods, 56(5), 4351–4357. https://doi.org/10.3758/s13428-023-02187-1"
    ),
    "Kaplan & Meier, 1958": (
        "Kaplan, E. L., & Meier, P. (1958). Nonparametric estimation from incomplete observations. Journal "
        "of the American Statistical Association, 53(282), 457–481. https://doi.org/10.1080/01621459.1958.10501452"
    ),
    "Krejtz et al., 2014": (
        "Krejtz, K., Szmidt, T., Duchowski, A. T., & Krejtz, I. (2014). Entropy-based statistical analysis "
        "of eye movement transitions. In Proceedings of the Symposium on Eye Tracking Research and "
        "Applications (pp. 159–166). ACM. https://doi.org/10.1145/2578153.2578176"
    ),
    "Krizhevsky et al., 2012": (
        "Krizhevsky, A., Sutskever, I., & Hinton, G. E. (2012). ImageNet classification with deep "
        "convolutional neural networks. In Advances in Neural Information Processing Systems 25 (pp. 1097–1105)."
    ),
    "Lee et al., 2019": (
        "Lee, S., Hwang, Y., Jin, Y., Ahn, S., & Park, J. (2019). Effects of individuality, education, and "
        "image on visual attention: Analyzing eye-tracking data using machine learning. Journal of Eye "
        "Movement Research, 12(2), 4. https://doi.org/10.16910/jemr.12.2.4"
    ),
    "Maris & Oostenveld, 2007": (
        "Maris, E., & Oostenveld, R. (2007). Nonparametric statistical testing of EEG- and MEG-data. Journal "
        "of Neuroscience Methods, 164(1), 177–190. https://doi.org/10.1016/j.jneumeth.2007.03.024"
    ),
    "Prosser et al., 2026": (
        "Prosser, Metzger, & Toscani [AUTHOR: initials] (2026). A data-driven "
        "approach for comparing gaze allocation across "
        "conditions. Journal of Eye Movement Research, 19(2), 33. https://doi.org/10.3390/jemr19020033"
    ),
    "Salvucci & Goldberg, 2000": (
        "Salvucci, D. D., & Goldberg, J. H. (2000). Identifying fixations and saccades in eye-tracking "
        "protocols. In Proceedings of the Symposium on Eye Tracking Research & Applications (pp. 71–78). ACM. https://doi.org/10.1145/355017.355028"
    ),
    "Westfall & Young, 1993": (
        "Westfall, P. H., & Young, S. S. (1993). Resampling-based multiple testing: "
        "Examples and methods for p-value adjustment. Wiley."
    ),
}
